import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../../core/values.ts'
import { isDecoration, type Property } from '../../catalog/description.ts'
import type { View } from '../../catalog/view.ts'
import type { Node } from '../analysis.ts'
import { isEmpty } from '../literal.ts'
import { versionAdvice } from '../nodes/versions.ts'
import type { Fix, Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { isOffered } from './choices.ts'
import { type Condition, describe, unmet } from './conditions.ts'

const choosesAction = (key: string) => /^\/?(resource|operation)$/.test(key)

/** The unset parameters to set, each to the only value that will do, for a top-level property to show. */
function switchesFor(property: Property, node: Node): Record<string, unknown> | undefined {
  const switches: Record<string, unknown> = {}
  for (let view = node.view; view; view = node.spec?.view({ ...node.parameters, ...switches })) {
    const now = view
    const open = unmet(property, now)
    if (open.length === 0) {
      const hidesAnother = Object.keys(node.parameters).some((key) => node.view?.property(key) && !now.property(key))
      return hidesAnother ? undefined : switches
    }
    const next = open.find(({ key }) => now.property(key))
    const [value, other] = next?.values ?? []
    if (!next || next.hides || other !== undefined || isRecord(value) || choosesAction(next.key)) return undefined
    if (Object.hasOwn(now.given, next.key)) return undefined
    switches[next.key] = value
  }
  return undefined
}

function switchOn(declared: Property[], node: Node): Fix | undefined {
  const size = (switches: object) => Object.keys(switches).length
  const ways = declared
    .map((each) => switchesFor(each, node))
    .filter(isRecord)
    .sort((a, b) => size(a) - size(b))
  const [best] = ways
  if (!best || ways.some((way) => size(way) === size(best) && !isDeepStrictEqual(way, best))) return undefined
  const said = Object.entries(best).map(([key, value]) => `${key} to ${quote(value)}`)
  return { message: `Set ${said.join(' and ')}.`, apply: () => Object.assign(node.parameters, best) }
}

const levelOf = ({ key }: Condition, view: View, node: Node): [View, string] =>
  key[0] === '/' ? [node.view ?? view, key.slice(1)] : [view, key]

export const hiddenParameter: Rule = {
  id: 'hidden-parameter',
  severity: 'error',
  description:
    'A parameter counts only under certain settings, as jsonBody does under sendBody. n8n ignores it otherwise. It ' +
    'is a warning where it was switched off on purpose, or is left over from another operation.',
  repair: 'Sets the switches that were left out, if there is one way to do so and it hides nothing else.',
  check({ parameters, catalog }, report) {
    const mended = new Set<Node>()
    for (const { value, level } of parameters.ignored) {
      const { node, view, at } = level
      const declared = view.declared.get(String(value.key))
      if (!declared || isEmpty(value.value)) continue
      if (declared.some((each) => isDecoration(each) || isDeepStrictEqual(each.default, value.value))) continue
      const problem = `n8n ignores ${value.key}`
      const [nearest] = declared
        .map((each) => unmet(each, view))
        .filter((conditions) => conditions.every(({ key }) => key[0] !== '@'))
        .sort((a, b) => a.length - b.length)
      if (!nearest) {
        report(value, `${problem} in version ${node.version}.${versionAdvice(node, catalog) || ' Remove it.'}`)
        continue
      }
      const deciders = nearest.map((condition) => levelOf(condition, view, node))
      // A wrong choice hides all that depends on it, and has its own finding.
      if (deciders.some(([owner, key]) => !isOffered(owner, key))) continue
      const meant = deciders.some(([{ given }, key]) => given[key] === false || (choosesAction(key) && key in given))
      const fix = at || mended.has(node) ? undefined : switchOn(declared, node)
      if (fix) mended.add(node)
      report(value, `${problem} unless ${nearest.map(describe).join(' and ')}. Set that, or remove it.`, {
        severity: meant || nearest.some(({ key }) => key[0] === '/') ? 'warning' : 'error',
        fix,
        onKey: true,
      })
    }
  },
}
