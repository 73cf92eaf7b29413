import type { Shape } from '../../script/shape.ts'
import type { Rule } from '../rule.ts'
import { flowOf } from './flow.ts'

const itemKeys = new Set(['json', 'binary', 'pairedItem', 'error', 'index'])
const a = (type: string) => (type === 'array' ? 'a list' : `a ${type}`)
const isNoObject = ({ type }: Shape) => type !== undefined && type !== 'object'

function itemFault(item: Shape, inList: boolean): string | undefined {
  const json = item.fields?.get('json')
  if (json && isNoObject(json))
    return `An item's json must be an object, and this is ${a(json.type ?? '')}. Put it under a key.`
  if (!inList || item.label) return undefined
  const keys = [...(item.fields?.keys() ?? [])]
  const own = keys.find((key) => itemKeys.has(key))
  const other = keys.find((key) => !itemKeys.has(key))
  return (
    own &&
    other &&
    `n8n reserves "${own}" on an item, and then refuses "${other}" beside it. Put all fields inside json.`
  )
}

function fault(shape: Shape, eachItem: boolean): string | undefined {
  if (eachItem && shape.type === 'array') {
    return 'Code that runs for each item must return one object, not a list. Return the object, or run once for all items.'
  }
  const item = shape.type === 'array' ? (shape.element ?? {}) : shape
  if (!isNoObject(item)) return itemFault(item, item !== shape)
  const returned = item === shape ? a(item.type ?? '') : `a list that holds ${a(item.type ?? '')}`
  return `Code must return ${eachItem ? 'an object' : 'objects'}, not ${returned}. Wrap it, as in { json: { value } }.`
}

export const codeReturn: Rule = {
  id: 'code-return',
  severity: 'error',
  description:
    'Code returns nothing, or what its mode does not take: a list for each item, or values that are not objects.',
  check(workflow, report) {
    for (const { value, place, read } of flowOf(workflow).scripts) {
      const [code] = read
      if (!code || (place !== 'all-items' && place !== 'each-item')) continue
      // For each item, n8n drops what returns nothing and goes on. For all items, it fails.
      if (code.returns.length === 0 && !code.throws && (place === 'all-items' || value.node.outgoing.length > 0)) {
        report(
          value,
          `The code returns nothing. End it with "return ${place === 'all-items' ? '$input.all()' : '$input.item'}" or the like.`,
        )
      }
      const faults = code.returns.map(({ shape }) => fault(shape, place === 'each-item'))
      // Beside a sound return, a faulty one may be on a path that is never taken.
      const severity = faults.every(Boolean) ? 'error' : 'warning'
      faults.forEach((message, at) => {
        if (message) report(value, message, { offset: code.returns[at]?.node.start, severity })
      })
    }
  },
}
