import { echo } from '../macros/setup.ts'

export const many = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at))

/** A webhook and a chain of nodes. `last` is a node as a draft writes it. */
export function draft(name: string, nodes: number, last = 'noOp: {}'): string {
  const steps = many(nodes - 2, (at) =>
    at % 4 === 3
      ? `code: { jsCode: "return $input.all().map(({ json }) => ({ json: { ...json, seen${at}: true } }))" }`
      : `set: { includeOtherFields: true, assignments: { label${at}: "{{ $json.body.name }} ${at}" } }`,
  )
  const chain = [`webhook: { httpMethod: POST, path: ${name}, responseMode: lastNode }`, ...steps, last]
  return [
    `name: ${name}`,
    'nodes:',
    ...chain.map((node, at) => `  N${at}:\n    ${node}`),
    `links: ${many(nodes, (at) => `N${at}`).join(' -> ')}`,
  ].join('\n')
}

export const macro = (steps: number) => ({
  format: 1,
  description: `Echo ${steps} greetings.`,
  steps: many(steps, (at) => echo(`s${at}`, `hello ${at}`)),
})

const verbs = 'review deploy migrate test profile document audit package monitor translate'.split(' ')
const things = 'database invoice container schema dashboard mailbox pipeline contract website ledger queue'.split(' ')

export function skill(name: string, at: number): string {
  const topic = `${verbs[at % verbs.length]} a ${things[at % things.length]}`
  const steps = many(
    30,
    (step) => `${step + 1}. Check the ${things[(at * step) % things.length]} of team ${at + step}.`,
  )
  return `---\nname: ${name}\ndescription: How to ${topic}. Use when asked to ${topic} for team ${at}.\n---\n\n# ${topic}\n\n${steps.join('\n')}\n`
}
