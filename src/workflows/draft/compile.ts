import type { Catalog } from '../catalog/catalog.ts'
import { didYouMean } from '../rules/suggest.ts'
import { connectionsOf, type Link, type Workflow } from '../workflow.ts'
import { layOut } from './layout.ts'
import { Ends } from './links.ts'
import { type CompiledNode, type Complain, compileNode } from './node.ts'
import { expandNote } from './notes.ts'
import type { Origin, Path } from './spots.ts'
import { type Fields, isFields, listOf, untagged } from './values.ts'

export interface Compiled {
  workflow: Workflow
  problems: (Origin & { message: string; node?: string })[]
  nodes: Map<string, CompiledNode & Origin>
  links: (Link & { origin: Origin })[]
}

const linkKeys = ['links', 'flow', 'edges', 'connections']
const otherKeys = ['format', 'name', 'description', 'settings', 'nodes', 'notes', 'pinData']

export const linkId = ({ from, output, to, input, type }: Link): string =>
  JSON.stringify([from, output, to, input, type])

type Entry = [name: string, written: unknown, path: Path]

/** A map by name is the form; a list of nodes that carry their names is forgiven. */
function nodeEntries(nodes: unknown, complain: Complain): Entry[] {
  if (isFields(nodes)) return Object.entries(nodes).map(([name, written]) => [name, written, ['nodes', name]])
  if (!Array.isArray(nodes)) complain('A draft needs "nodes:", a map from each node\'s name to its type.', ['nodes'])
  return (Array.isArray(nodes) ? nodes : []).map((item, index) => {
    const { name, ...rest } = isFields(item) ? item : ({} as Fields)
    const [only, other] = Object.keys(rest)
    const path = ['nodes', index]
    if (name === undefined && only && !other && only !== 'type') return [only, rest[only], [...path, only]]
    return [String(name ?? `Node ${index + 1}`), rest, path]
  })
}

const noteEntries = (notes: unknown): Entry[] =>
  isFields(notes)
    ? Object.entries(notes).map(([name, note]) => [name, expandNote(note), ['notes', name]])
    : listOf(notes).map((note, index) => [`Note ${index + 1}`, expandNote(note), ['notes', index]])

/** Each line of arrows, with the path of the text that holds it. */
function linesOf(written: unknown, path: Path): Required<Origin>[] {
  if (Array.isArray(written)) return written.flatMap((item, index) => linesOf(item, [...path, index]))
  if (isFields(written)) {
    if ('from' in written && 'to' in written) {
      const output = written.output === undefined ? '' : `.${written.output}`
      return [{ path, line: `${written.from}${output} -> ${listOf(written.to).join(', ')}` }]
    }
    // YAML reads a line with ": " in a node's name as a map.
    return Object.entries(written).map(([key, value]) => ({
      path: [...path, key],
      line: `${key}${`${key}${value}`.includes('->') ? ':' : ' ->'} ${isFields(value) ? JSON.stringify(value) : listOf(value).join(', ')}`,
    }))
  }
  return String(written ?? '')
    .split('\n')
    .map((line) => line.trim().replace(/^- +/, ''))
    .map((line) => (line.includes('"') ? line : line.replace(/\s#\s.*/, '').trim()))
    .filter((line) => line && !/^#(\s|$)/.test(line))
    .map((line) => ({ path, line }))
}

/** Compiles all that can be compiled. What the rules can judge, such as an unknown type, is left to them. */
export function compileDraft(written: unknown, catalog: Catalog): Compiled {
  const draft = isFields(written) ? written : {}
  const problems: Compiled['problems'] = []
  const complainAt =
    (base: Path, node?: string): Complain =>
    (message, path) =>
      problems.push({ message, node, path: [...base, ...path] })
  const complain = complainAt([])
  for (const key of Object.keys(draft).filter((each) => !otherKeys.includes(each) && !linkKeys.includes(each))) {
    complain(
      `A draft has name, description, settings, nodes, links and notes, but no "${key}". Is it indented too little?`,
      [key],
    )
  }

  const compiled: Compiled['nodes'] = new Map()
  for (const [name, node, path] of [...nodeEntries(draft.nodes, complain), ...noteEntries(draft.notes)]) {
    if (compiled.has(name)) complain(`Two nodes are named "${name}". Give each its own name.`, path)
    else compiled.set(name, { ...compileNode(name, node, catalog, complainAt(path, name)), path })
  }
  const attachments: Compiled['links'] = []
  for (const [to, { attached, path, typeKey }] of compiled) {
    for (const { written: sub, key, type, input } of attached) {
      const origin = { path: [...path, key, typeKey, key] }
      let from = isFields(sub) ? '' : String(untagged(sub))
      // A sub-node that is written in place becomes a node of its own, named after its type.
      if (isFields(sub) || (!compiled.has(from) && catalog.resolve(from))) {
        const made = compileNode('', sub, catalog, complainAt(origin.path, to))
        from = catalog.node(made.node.type)?.description.displayName ?? key
        for (let count = 2; compiled.has(from); count++) from = `${from.replace(/ \d+$/, '')} ${count}`
        compiled.set(from, { ...made, node: { ...made.node, name: from }, ...origin })
      }
      if (compiled.has(from)) attachments.push({ from, output: 0, to, input, type, origin })
      else
        problems.push({
          message: `There is no node "${from}" to attach.${didYouMean(from, compiled.keys())}`,
          node: to,
          ...origin,
        })
    }
  }
  const nodes = [...compiled.values()].map(({ node }) => node)

  const ends = new Ends(nodes, catalog)
  const arrows = linkKeys
    .flatMap((key) => linesOf(untagged(draft[key]), [key]))
    .flatMap((origin) =>
      ends.read(origin.line, (message) => problems.push({ message, ...origin })).map((link) => ({ ...link, origin })),
    )
  const found = [...arrows, ...attachments]
  // A link that two lines share is one link, as n8n would run its target twice. `A -> B, B` asks for that.
  const firstIn = new Map(found.toReversed().map((link) => [linkId(link), link.origin]))
  const links = found.filter((link) => firstIn.get(linkId(link)) === link.origin)
  layOut(nodes, links)

  const { name, description, settings = {}, pinData } = untagged({ ...draft, nodes: null }) as Fields
  if (settings !== null && !isFields(settings))
    complain('"settings" is a map, as in {timezone: Europe/Paris}.', ['settings'])
  const workflow = {
    ...(name !== undefined && { name: String(name ?? '') }),
    ...(description !== undefined && { description: String(description ?? '') }),
    nodes,
    connections: connectionsOf(links),
    settings: { executionOrder: 'v1', ...(isFields(settings) && settings) },
    ...(pinData !== undefined && { pinData }),
  } as Workflow
  return { workflow, problems, nodes: compiled, links }
}
