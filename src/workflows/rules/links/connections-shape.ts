import { isRecord } from '../../../core/values.ts'
import type { Analysis, Node } from '../analysis.ts'
import { setTo } from '../fixes.ts'
import { literalIn } from '../literal.ts'
import type { Path, Report, Rule } from '../rule.ts'
import { mainPorts } from './ports.ts'

const example = '{ "main": [[{ "node": "Next", "type": "main", "index": 0 }]] }'
const isIndex = (value: unknown) => Number.isInteger(value) && (value as number) >= 0
const isTarget = (value: unknown) => typeof value === 'string' || (isRecord(value) && 'node' in value)

/** The entry as it should be, where that is plain. An input that is left out is plain only if there is just one. */
function entryMeant(given: unknown, type: string, { byName }: Analysis) {
  const { node, index }: Record<string, unknown> = isRecord(given) ? given : { node: given }
  if (typeof node !== 'string') return undefined
  const inputs = byName.get(node)?.inputs?.filter((port) => port.type === type)
  const input = index === undefined && inputs?.length === 1 ? 0 : (literalIn(index) ?? index)
  return isIndex(input) ? { node, type: (isRecord(given) && given.type) || type, index: input } : undefined
}

function checkOutputs(
  workflow: Analysis,
  kinds: Record<string, unknown>,
  path: Path,
  from: Node | undefined,
  report: Report,
) {
  const type = String(path.at(-1))
  const outputs = kinds[type]
  if (!Array.isArray(outputs) || !outputs.every((targets) => targets === null || Array.isArray(targets))) {
    const flat = [outputs].flat()
    const plain =
      flat.every(isTarget) && (flat.length === 1 || type !== 'main' || mainPorts(from?.outputs)?.length === 1)
    return report({ node: from, path }, `Links are a list for each output, inside a list: ${example}`, {
      fix: plain ? setTo(kinds, type, [flat], 'Put the links in a list for output 0.') : undefined,
    })
  }
  outputs.forEach((targets: unknown[] | null, output) => {
    targets?.forEach((entry, at) => {
      if (isRecord(entry) && typeof entry.node === 'string' && typeof entry.type === 'string' && isIndex(entry.index))
        return
      const meant = entryMeant(entry, type, workflow)
      report(
        { node: from, path: [...path, output, at] },
        `A link has a node, a type and the index of an input: ${example}`,
        {
          fix: typeof meant?.type === 'string' ? setTo(targets, at, meant, 'Wrote the link out in full.') : undefined,
        },
      )
    })
  })
}

export const connectionsShape: Rule = {
  id: 'connections-shape',
  severity: 'error',
  description:
    'The connections are an object by source node, then by kind of link, with a list of links for each output.',
  repair: 'Adds a missing level of nesting, type or index, where only one output or input can be meant.',
  check(workflow, report) {
    const { data, byName, all } = workflow
    if (!isRecord(data.connections)) {
      const lone = data.connections === undefined && all.length === 1
      return report(
        { path: ['connections'] },
        `The workflow needs "connections", an object such as { "First": ${example} }`,
        {
          fix: lone ? setTo(data, 'connections', {}, 'Added empty connections.') : undefined,
        },
      )
    }
    for (const [name, kinds] of Object.entries(data.connections)) {
      const from = byName.get(name)
      if (isRecord(kinds)) {
        for (const type of Object.keys(kinds)) checkOutputs(workflow, kinds, ['connections', name, type], from, report)
        continue
      }
      const plain = Array.isArray(kinds) && from?.outputs?.every(({ type }) => type === 'main')
      report({ node: from, path: ['connections', name] }, `A node's links stand under their kind: ${example}`, {
        fix: plain ? setTo(data.connections, name, { main: kinds }, 'Put the links under "main".') : undefined,
      })
    }
  },
}
