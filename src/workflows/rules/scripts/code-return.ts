import type { AnyNode } from 'acorn'
import { keyOf } from '../../script/references.ts'
import type { Shape } from '../../script/shape.ts'
import { walk } from '../../script/walk.ts'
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

const toolFault = ({ type }: Shape) =>
  type === 'array' || type === 'object' ? 'A tool must return text. Use JSON.stringify().' : undefined

function fault(shape: Shape, eachItem: boolean): string | undefined {
  if (eachItem && shape.type === 'array') {
    return 'Code that runs for each item must return one object, not a list. Return the object, or run once for all items.'
  }
  const item = shape.type === 'array' ? (shape.element ?? {}) : shape
  if (!isNoObject(item)) return itemFault(item, item !== shape)
  const returned = item === shape ? a(item.type ?? '') : `a list that holds ${a(item.type ?? '')}`
  return `Code must return ${eachItem ? 'an object' : 'objects'}, not ${returned}. Wrap it, as in { json: { value } }.`
}

/** `forEach` gives nothing, and `map` a list of nothing where its function does not return. */
function emptyLoop(node: AnyNode): string | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined
  const [method, visit] = [keyOf(node.callee), node.arguments[0]]
  if (method === 'forEach') return 'forEach gives nothing back. Use map, or return the items after it.'
  if (method !== 'map' || !visit || !('params' in visit) || visit.body.type !== 'BlockStatement') return undefined
  let ends = false
  walk(visit, ({ type }) => {
    ends ||= type === 'ReturnStatement' || type === 'ThrowStatement'
  })
  return ends ? undefined : "map's function returns nothing. End it with a return."
}

export const codeReturn: Rule = {
  id: 'code-return',
  severity: 'error',
  description:
    'Code returns nothing, or what its mode does not take: a list for each item, values that are not objects, or for a tool no text.',
  check(workflow, report) {
    for (const { value, place, read } of flowOf(workflow).scripts) {
      const [code] = read
      if (!code || (place !== 'all-items' && place !== 'each-item' && place !== 'tool')) continue
      // For each item, n8n drops what returns nothing and goes on. For all items, it fails.
      if (code.returns.length === 0 && !code.throws && (place === 'all-items' || value.node.outgoing.length > 0)) {
        report(
          value,
          `The code returns nothing. End it with "return ${place === 'all-items' ? '$input.all()' : '$input.item'}" or the like.`,
        )
      }
      const faults = code.returns.map(({ node, shape }) =>
        place === 'tool' ? toolFault(shape) : (emptyLoop(node) ?? fault(shape, place === 'each-item')),
      )
      // Beside a sound return, a faulty one may be on a path that is never taken.
      const severity = faults.every(Boolean) ? 'error' : 'warning'
      faults.forEach((message, at) => {
        if (message) report(value, message, { offset: code.returns[at]?.node.start, severity })
      })
    }
  },
}
