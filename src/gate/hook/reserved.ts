import { join } from 'node:path'
import type { Grant } from '../../core/operation.ts'
import { hostNames } from '../project.ts'
import { pathFrom, type Step } from './shell.ts'

// A typed command acts as the person. Only the hook knows that an agent typed it.

export interface Installation {
  /** Flowjig's data folder. */
  home: string
  /** The folder of its programs. */
  dist: string
  /** What the person has allowed agents for good. */
  granted(): Promise<readonly Grant[]>
}

const personsOwn = [
  /^gate (approve|reject|pause|close|check)\b/,
  /^memory (keep|forget)\b/,
  /^skill (add|remove)\b/,
  /^upstream (add|import|login)\b/,
  /^macro (grant|import)\b/,
  /^pack (make|pin|unpin|remove)\b|^pack (install|update)\b.* --(yes|digest)/s,
  /^run resume\b.* --interrupted/s,
  // It prints the secrets that are typed into a workflow.
  /^export\b/,
  // The console's link, which `serve` prints, signs the person in.
  /^(token create|serve)\b/,
  /^init\b(?!.* --dry-run)/s,
]

const askedFirst: [Grant, RegExp][] = [
  [
    'activate',
    /^(activate|demo)\b|^(deploy|build|replace|edit|rollback|pack deploy)\b(?!.* --dry-run).* --activate\b/s,
  ],
  ['delete', /^(delete|library remove)\b|^macro delete\b.* --hard\b/s],
  ['real-nodes', /^retry\b|^trial\b.* --real\b/s],
]

/** What a step may ask of Flowjig, however it starts it. In `npx -p flowjig flowjig …` either word could be the program. */
export function flowjigCommands({ program, words, cwd }: Step, { dist }: Installation): string[] {
  if (/^(echo|printf|grep|rg|git|ls|cat|mkdir)$/.test(program)) return []
  const starts = (word: string) =>
    /(^|[/\\])flowjig(@[\w.-]+|\.cmd|[/\\]dist[/\\]cli\.js)?$/.test(word) ||
    (word.endsWith('cli.js') && pathFrom(cwd, word) === join(dist, 'cli.js'))
  const given = words.filter((word) => word !== '--')
  const places = given.flatMap((word, at) => (starts(word) ? [at] : [])).slice(0, 4)
  return places.map((at) => given.slice(at + 1).join(' ')).filter((line) => !/^\w+( \w+)? (--help|-h)$/.test(line))
}

/** The hook passes on a host's approval of a plan, so no agent may feed it. */
function feedsHook({ words }: Step): boolean {
  const hook = words.findIndex((word) => /(dist[/\\]hook\.js|flowjig-hook)$/.test(word))
  return hook >= 0 && hostNames.some((name) => name === words[hook + 1])
}

/** Why an agent may not run these steps, if they would say yes in the person's place. */
export async function reservedIn(steps: Step[], installation: Installation): Promise<string | undefined> {
  const commands = steps.flatMap((step) => flowjigCommands(step, installation))
  const runs = (form: RegExp) => commands.some((command) => form.test(command))
  if (personsOwn.some(runs) || steps.some(feedsHook))
    return 'Only the person may run this. Ask them to run it in a terminal of their own.'
  for (const [grant, form] of askedFirst) {
    if (runs(form) && !(await installation.granted()).includes(grant))
      return `The person must agree to this first. Use Flowjig’s MCP tool for it, which asks them, or ask them to run it. They can allow it for good with "allow": ["${grant}"] in Flowjig’s config.json.`
  }
  return undefined
}
