import type { Catalog } from '../../catalog/catalog.ts'
import { fieldsOf, isDecoration } from '../../catalog/description.ts'
import type { View } from '../../catalog/view.ts'
import { moveKey, renameKey } from '../fixes.ts'
import { isEmpty } from '../literal.ts'
import { versionAdvice } from '../nodes/versions.ts'
import type { Fix, Rule } from '../rule.ts'
import { nodeSettings } from '../structure/fields.ts'
import { didYouMean, listed, quote, respelt } from '../suggest.ts'
import type { Level, Value } from '../values.ts'

const namesIn = (view: View) => view.shown.filter((property) => !isDecoration(property)).map(({ name }) => name)

/** Where else in the node's parameters this name is read: at the top, or in one of the collections there. */
function homesOf(name: string, top: View): string[][] {
  const collections = top.shown.filter((each) => fieldsOf(each).length > 0 && !each.typeOptions?.multipleValues)
  const inner = collections.filter((each) => top.inside(each, top.given[each.name]).property(name))
  return [...(top.property(name) ? [[name]] : []), ...inner.map((each) => [each.name, name])]
}

function diagnose({ holder, key }: Value, { node, view, at }: Level, catalog: Catalog): [string, Fix?] {
  const name = String(key)
  const names = namesIn(view)
  const meant = respelt(name, names) ?? respelt(name, view.declared.keys())
  if (meant) return [` Use ${quote(meant)}.`, renameKey(holder, name, meant)]
  const version = versionAdvice(node, catalog)
  if (version) return [version]
  const isNearTop = !at || (at.depth === 1 && at.property?.type === 'collection')
  const homes = isNearTop && node.view ? homesOf(name, node.view) : []
  const where = homes.map((path) => `parameters.${path.join('.')}`).join(' or ')
  if (homes[0]) {
    return [` It belongs at ${where}.`, homes[1] ? undefined : moveKey(holder, name, node.parameters, homes[0], where)]
  }
  if (isNearTop && (Object.hasOwn(nodeSettings, name) || name === 'credentials')) {
    return [' It belongs on the node, beside "parameters".', moveKey(holder, name, node.data, [name], 'the node')]
  }
  const unset = names.filter((each) => !Object.hasOwn(holder, each))
  return [didYouMean(name, unset) || (names.length > 0 ? ` Here it takes ${listed(names, 16)}.` : ' Remove it.')]
}

export const unknownParameter: Rule = {
  id: 'unknown-parameter',
  severity: 'error',
  description:
    'Each parameter, at any depth, is one that this version of the node has in that place. n8n drops any other ' +
    'without a word, and runs with the default.',
  repair: 'Corrects letter case and separators, and moves a parameter that has one other place in the node.',
  check({ parameters, catalog }, report) {
    for (const { value, level } of parameters.ignored) {
      if (level.view.declared.has(String(value.key)) || isEmpty(value.value)) continue
      const [advice, fix] = diagnose(value, level, catalog)
      report(value, `There is no parameter ${quote(value.key)} here, so n8n ignores it.${advice}`, { fix, onKey: true })
    }
  },
}
