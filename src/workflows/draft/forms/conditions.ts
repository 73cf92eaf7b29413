import { isDeepStrictEqual } from 'node:util'
import { type Fields, isFields, listOf, pickFields } from '../values.ts'
import type { Form, Place } from './form.ts'
import { soleExpression, typeOf, withoutPrefixes, withPrefixes } from './text.ts'

const symbols = new Map(
  Object.entries({ '==': 'equals', '!=': 'notEquals', '>': 'gt', '>=': 'gte', '<': 'lt', '<=': 'lte' }),
)
const synonyms = new Map([
  ...symbols,
  ...Object.entries({ '=': 'equals', '===': 'equals', '!==': 'notEquals', matches: 'regex' }),
  ...Object.entries({ isEmpty: 'empty', isNotEmpty: 'notEmpty', isTrue: 'true', isFalse: 'false' }),
])
const forDates: Record<string, string> = { gt: 'after', gte: 'afterOrEquals', lt: 'before', lte: 'beforeOrEquals' }

/** n8n has these for one type at a time and fails on any other, so with no type named an expression does the test. */
const forAnyType = new Map<string, (code: string) => string>([
  ['exists', (code) => `(${code}) != null`],
  ['notExists', (code) => `(${code}) == null`],
  ['empty', (code) => `$ifEmpty(${code}, null) === null`],
  ['notEmpty', (code) => `$ifEmpty(${code}, null) !== null`],
])
const isUnary = (operation: string) => forAnyType.has(operation) || operation === 'true' || operation === 'false'

const syntax = /^=?(\{\{(?:(?!\}\}).)*\}\})\s*(?:(?:(\w+)\.)?([<>!=]=?=?|[a-zA-Z]+)\s*(.*))?$/s
const joint = /\s(&&|\|\||and|or)\s+(?==?\{\{)/i

function operand(text: string): unknown {
  if (/^(["']).*\1$/s.test(text)) return text.slice(1, -1)
  if (/^(true|false)$/.test(text)) return text === 'true'
  return /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(text) ? Number(text) : text
}

function typeFor(operation: string, left: string, right: unknown): string {
  if (operation === 'true' || operation === 'false') return 'boolean'
  if (/^(after|before)/.test(operation)) return 'dateTime'
  if (operation.startsWith('length')) return 'array'
  if (/^[gl]te?$/.test(operation)) return /^\d{4}-\d\d|\$(now|today)\b[^.]/.test(String(right)) ? 'dateTime' : 'number'
  const known = [typeOf(right), typeOf(left)].find((type) => type !== 'string') ?? 'string'
  if (/contains$/i.test(operation)) return typeOf(left) === 'array' ? 'array' : 'string'
  return /equals$/i.test(operation) ? known : 'string'
}

function parseCondition(written: string): Fields | undefined {
  const text = written.trim()
  const worded = (text.startsWith('$') ? `{{ ${text} }}` : text).replace(/(?<=\}\}) is (not )?empty$/, (_, not) =>
    not ? ' notEmpty' : ' empty',
  )
  const [, left, named, spelt = 'true', rest = ''] = syntax.exec(worded) ?? []
  if (left === undefined) return undefined
  let operation = synonyms.get(spelt) ?? spelt
  if (!named && rest === 'null' && /equals$/i.test(operation)) {
    return parseCondition(`${left} ${operation === 'equals' ? 'notExists' : 'exists'}`)
  }
  if (isUnary(operation) !== (rest === '')) return undefined
  const test = named ? undefined : forAnyType.get(operation)
  if (test) return parseCondition(`{{ ${test(soleExpression(left) ?? '')} }}`)

  const right = operand(rest)
  const type = named ?? typeFor(operation, left, right)
  if (type === 'dateTime') operation = forDates[operation] ?? operation
  const operator: Fields = { type, operation }
  if (isUnary(operation)) operator.singleValue = true
  else if (type === 'array') operator.rightType = operation.startsWith('length') ? 'number' : 'any'
  const rightValue = type === 'string' && typeof right !== 'string' ? rest : withPrefixes(right)
  return { leftValue: `=${left}`, rightValue, operator }
}

/** The options that n8n's editor copies into a filter from the node's own settings and version. */
function optionsAt({ root, node }: Place): Fields {
  const options = isFields(root.options) ? root.options : {}
  const major = node.type.endsWith('.switch') ? 3 : 2
  const [second, third] = major === 3 ? [3.2, 3.4] : [2.2, 2.3]
  const loose = node.typeVersion < major + 0.1 ? options.looseTypeValidation : root.looseTypeValidation
  return {
    caseSensitive: !options.ignoreCase,
    leftValue: '',
    typeValidation: loose ? 'loose' : 'strict',
    version: node.type.endsWith('.modelSelector')
      ? 2
      : node.typeVersion >= third
        ? 3
        : node.typeVersion >= second
          ? 2
          : 1,
  }
}

function expand(written: unknown, place: Place): unknown {
  if (written === '' || isDeepStrictEqual(written, {})) return written
  const given = isFields(written) && !('operator' in written) ? written : { all: written }
  const { all, and, any, or, conditions, combinator, options, ...overrides } = given
  let listed = listOf(all ?? and ?? any ?? or ?? conditions)
  let joined = combinator ?? ((any ?? or) ? 'or' : 'and')
  const pieces = listed.length === 1 && typeof listed[0] === 'string' ? listed[0].split(joint) : []
  const joints = new Set(pieces.filter((_, index) => index % 2).map((word) => (/&|and/i.test(word) ? 'and' : 'or')))
  if (joints.size === 1) [listed, joined] = [pieces.filter((_, index) => index % 2 === 0), [...joints].join()]
  for (const key of Object.keys(overrides).filter((key) => !Object.hasOwn(optionsAt(place), key))) {
    place.complain(`"${key}" is no part of a condition. Write "{{ $json.n }} > 5", a list of such, or {any: [...]}.`)
  }

  const parsed = listed.flatMap((each, index) => {
    const fields = isFields(each) && 'operator' in each ? withPrefixes(each) : undefined
    const condition = typeof each === 'string' && !joint.test(each) ? parseCondition(each) : fields
    if (condition) return [{ id: `condition-${index + 1}`, ...condition }]
    place.complain(
      `${JSON.stringify(each)} is no condition. Write {{ value }}, an operator (== != > >= < <= contains startsWith regex exists notEmpty) and a value, or one {{ }} that gives true or false.`,
    )
    return []
  })
  const merged = { ...optionsAt(place), ...(isFields(options) && options), ...overrides }
  return { options: merged, conditions: parsed, combinator: joined }
}

/** Without the ids and labels that only the editor uses, or the right side that a one-sided test ignores. */
function essenceOf(condition: unknown): unknown {
  if (!isFields(condition) || !isFields(condition.operator)) return condition
  const { id: _, rightValue, operator, ...rest } = condition
  const { name: _name, ...kept } = operator
  return { ...rest, operator: kept, rightValue: kept.singleValue ? '' : rightValue }
}

function textOf(condition: unknown): unknown {
  if (!isFields(condition) || !isFields(condition.operator)) return condition
  const { leftValue, rightValue, operator } = condition
  const symbol = [...symbols].find(([, name]) => name === operator.operation)?.[0]
  const right = String(rightValue).replace(/^=(?=.*\{\{)/s, '')
  const rights = operator.singleValue ? [''] : [` ${right}`, ` "${right}"`]
  const operators = ['', ` ${symbol ?? operator.operation}`, ` ${operator.type}.${operator.operation}`]
  const wanted = essenceOf(condition)
  return (
    operators
      .flatMap((middle) => rights.map((end) => `${String(leftValue).slice(1)}${middle}${end}`))
      .find((text) => !joint.test(text) && isDeepStrictEqual(essenceOf(parseCondition(text)), wanted)) ??
    withoutPrefixes(wanted)
  )
}

/** What n8n takes for an option that a stored filter lacks. */
const fallbacks = { caseSensitive: true, leftValue: '', typeValidation: 'strict', version: 1 }

function essence(value: unknown): unknown {
  if (!isFields(value) || !Array.isArray(value.conditions)) return value
  const options = { ...fallbacks, ...(isFields(value.options) && value.options) }
  return { combinator: 'and', ...value, options, conditions: value.conditions.map(essenceOf) }
}

export const conditions: Form = {
  expand,
  essence,
  shorten(value, place) {
    const filter = essence(value)
    if (!isFields(filter) || !Array.isArray(filter.conditions) || !isFields(filter.options)) return value
    const usual = optionsAt(place)
    const overrides = pickFields(filter.options, (option, key) => option !== usual[key])
    const texts = filter.conditions.map(textOf)
    if (filter.combinator === 'or') return { any: texts, ...overrides }
    if (Object.keys(overrides).length > 0) return { all: texts, ...overrides }
    return texts.length === 1 && typeof texts[0] === 'string' ? texts[0] : texts
  },
}
