import type { AnyNode } from 'acorn'
import { parseExpression, splitExpression } from '../../script/parse.ts'
import { keyOf } from '../../script/references.ts'
import { isFields, Literal, mapFields, untagged } from '../values.ts'

const lacksPrefix = (value: unknown): value is string =>
  typeof value === 'string' && !value.startsWith('=') && value.includes('}}', value.indexOf('{{') >>> 0)

/** Puts n8n's `=` before each text that holds `{{ }}`. */
export function withPrefixes(value: unknown): unknown {
  if (value instanceof Literal) return untagged(value)
  if (Array.isArray(value)) return value.map(withPrefixes)
  if (isFields(value)) return mapFields(value, withPrefixes)
  return lacksPrefix(value) ? `=${value}` : value
}

/** The reverse: drops each `=` that would come back, and tags each text that only looks like an expression. */
export function withoutPrefixes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPrefixes)
  if (isFields(value)) return mapFields(value, withoutPrefixes)
  if (typeof value === 'string' && value.startsWith('=') && lacksPrefix(value.slice(1))) return value.slice(1)
  return lacksPrefix(value) ? new Literal(value) : value
}

/** The JavaScript of a text that is one `{{ }}` and nothing else. */
export function soleExpression(text: string): string | undefined {
  const [first] = splitExpression(text)
  if (!first || first.start !== (text.startsWith('=') ? 3 : 2) || first.end !== text.length - 2) return undefined
  return text.slice(first.start, first.end).trim()
}

const results = Object.entries({
  number: /^(length|round|floor|ceil|abs|sum|average|toNumber|toInt|toFloat|Number|parseInt|parseFloat|Math)$/,
  boolean: /^(includes|startsWith|endsWith|some|every|test|isEmpty|isNotEmpty|toBoolean|Boolean)$/,
  array: /^(map|filter|split|flat|flatMap|sort|all|keys|values|pluck|unique)$/,
  object: /^(\$json|json)$/,
})

function typeOfTree(node: AnyNode): string | undefined {
  const common = (a: AnyNode, b: AnyNode) => (typeOfTree(a) === typeOfTree(b) ? typeOfTree(a) : undefined)
  const named = (name = '') => results.find(([, names]) => names.test(name))?.[0]
  switch (node.type) {
    case 'Literal':
      return ['number', 'boolean', 'string'].find((type) => type === typeof node.value)
    case 'ArrayExpression':
      return 'array'
    case 'ObjectExpression':
      return 'object'
    case 'UnaryExpression':
      return { '!': 'boolean', '-': 'number', '+': 'number' }[node.operator as string]
    case 'BinaryExpression': {
      if (node.operator !== '+') return /^([<>]=?|[=!]==?|in|instanceof)$/.test(node.operator) ? 'boolean' : 'number'
      const sides = [typeOfTree(node.left), typeOfTree(node.right)]
      return sides.includes('number') && !sides.includes('string') ? 'number' : sides.find((type) => type === 'string')
    }
    case 'LogicalExpression':
      return node.operator === '&&' ? common(node.left, node.right) : (typeOfTree(node.left) ?? typeOfTree(node.right))
    case 'ConditionalExpression':
      return common(node.consequent, node.alternate)
    case 'ChainExpression':
      return typeOfTree(node.expression)
    case 'Identifier':
      return node.name === '$json' ? 'object' : undefined
    case 'MemberExpression':
      return /^(length|json)$/.test(keyOf(node) ?? '') ? named(keyOf(node)) : undefined
    case 'CallExpression':
      if (node.callee.type === 'Identifier') return named(node.callee.name)
      if (node.callee.type !== 'MemberExpression') return undefined
      return named(
        node.callee.object.type === 'Identifier' && node.callee.object.name === 'Math' ? 'Math' : keyOf(node.callee),
      )
    default:
      return undefined
  }
}

/** The type of a value, or of what an expression gives where its syntax tells. Anything else is text. */
export function typeOf(value: unknown): string {
  if (typeof value !== 'string') return Array.isArray(value) ? 'array' : value === null ? 'string' : typeof value
  const tree = soleExpression(value) === undefined ? undefined : parseExpression(value)[0]?.tree
  return (tree && typeOfTree(tree)) ?? 'string'
}

// Two closing braces would end the expression that this stands in.
const quote = (text: string) => JSON.stringify(text).replace(/}(?=})/g, '\\u007d')

function javaScriptOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(javaScriptOf).join(', ')}]`
  if (isFields(value)) {
    const entries = Object.entries(value).map(([key, inner]) => `${quote(key)}: ${javaScriptOf(inner)}`)
    return `{ ${entries.join(', ')} }`
  }
  if (typeof value !== 'string') return JSON.stringify(value)
  if (!isTemplate(value)) return quote(value)
  const parts: string[] = []
  let done = 1
  for (const { start, end } of splitExpression(value)) {
    if (start - 2 > done) parts.push(quote(value.slice(done, start - 2)))
    parts.push(value.slice(start, end).trim())
    done = end + 2
  }
  if (done < value.length) parts.push(quote(value.slice(done)))
  return soleExpression(value) ?? `[${parts.join(', ')}].join('')`
}

const isTemplate = (value: unknown): boolean =>
  typeof value === 'string'
    ? value.startsWith('=') && value.includes('{{')
    : typeof value === 'object' && value !== null && Object.values(value).some(isTemplate)

/** A map or list as JSON text. Expressions in it keep their types, and their text is escaped when the node runs. */
export function jsonText(written: unknown): string {
  const value = withPrefixes(written)
  return isTemplate(value) ? `={{ JSON.stringify(${javaScriptOf(value)}) }}` : JSON.stringify(value, null, 2)
}
