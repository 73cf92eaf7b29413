import fc from 'fast-check'
import { expect, test } from 'vitest'
import { evaluate, holds } from './evaluate.ts'
import { escapePattern, pickAll } from './filters.ts'
import { Jinja } from './jinja.ts'
import { readCondition, readString, writeLiteral, writeReference } from './syntax.ts'

const jinja = new Jinja()
const valueFor = (text, inputs = {}) => evaluate(readString(text), { inputs, steps: {}, loop: {} }, jinja)

test.each([
  ['$inputs.rows[1].n', 5],
  ['$inputs.rows[-1]', { n: 5 }],
  ['$inputs.rows[?@.n > 9]', []],
  ['$inputs..n', [1, 5]],
  ['$inputs.constructor', undefined],
  ['{{ inputs.nothing }}', null],
  ['{{ [inputs.nothing, {"a": {"b": 1}}] }}', [null, { a: { b: 1 } }]],
  ['{{ inputs.absent | default(3) }}', 3],
  ['{{ inputs.name.upper() }}: {{ inputs.rows }}', 'ANN: [{"n": 1}, {"n": 5}]'],
  ['{% for row in inputs.rows %}{{ loop.index }}={{ row.n }};{% endfor %}\n', '1=1;2=5;'],
  ["{{ 'id: 7' | pick('id: {*}') | number + 1 }}", 8],
  ["{{ '}}' }}", '}}'],
])('%s', (text, expected) => {
  expect(valueFor(text, { rows: [{ n: 1 }, { n: 5 }], name: 'Ann', nothing: null })).toEqual(expected)
})

test.each(['@ann', '@types.node', 'ann@example.text', '$5', '$inputsx', '{ "a": 1 }'])('%s is plain text', (text) => {
  expect(readString(text)).toBeUndefined()
})

test.each([
  ['$inputs.n > 3 and @a.outputs.tag == "@b.text"', true],
  ['not $inputs.n', false],
  ['@a.outputs.rows[?@.n > 9]', false],
  [' {{ inputs.n == 5 }}\n', true],
])('the condition %s is %s', (condition, expected) => {
  const variables = { inputs: { n: 5 }, steps: { a: { outputs: { tag: '@b.text', rows: [{ n: 1 }] } } }, loop: {} }
  expect(holds(evaluate(readCondition(condition), variables, jinja))).toBe(expected)
})

test('a missing value is named, with what is there', () => {
  expect(() => valueFor('Hi {{ inputs.user.nmae }}', { user: { name: 1 } })).toThrow(
    'inputs.user.nmae has no value: inputs.user has name.',
  )
  expect(() => valueFor('Hi {{ inputs.x | upper }} {{ inputs.y.z + 1 }}', { x: 'a' })).toThrow(
    'inputs.y.z has no value',
  )
  expect(() => valueFor("{{ 'a' | pick('b') | upper }}")).toThrow('No line matches "b"')
})

test.each([
  ['memory', '{% set n = namespace(s="xxxxxxxx") %}{% for i in range(40) %}{% set n.s = n.s ~ n.s %}{% endfor %}'],
  ['output', "{% for i in range(40) %}{{ 'x' * 1000000 }}{% endfor %}"],
  [
    'loops',
    '{% for a in range(9999) %}{% for b in range(9999) %}{% for c in range(9999) %}{% endfor %}{% endfor %}{% endfor %}',
  ],
  ['a regular expression', "$inputs.words[?match(@, '(a+)+b')]"],
  ['a line pattern', "{{ inputs.words[0] | pick('*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b') }}"],
])('a template cannot run away through %s, and the next one works', (_, text) => {
  expect(() => valueFor(text, { words: ['a'.repeat(200)] })).toThrow(expect.objectContaining({ code: 'limit' }))
  expect(valueFor('{{ 6 * 7 }}')).toBe(42)
})

const texts = fc.string({ unit: fc.constantFrom(...'ab {}%#\'"\\*.[]$@|é😀\n\t') })

test('any path can be written as a reference and read back', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(texts, fc.integer())), (keys) => {
      const path = ['inputs', ...keys]
      expect(readString(writeReference(path)).lookup.path).toEqual(path)
    }),
  )
})

test('a template that needs no engine gives what the engine gives', () => {
  const plain = fc.string({ unit: fc.constantFrom(...'ab }%\'"\\\n') })
  fc.assert(
    fc.property(plain, fc.oneof(texts, fc.integer(), fc.boolean()), plain, (before, value, after) => {
      const template = `.${before}{{ inputs.value }}${after}`
      expect(valueFor(template, { value })).toBe(jinja.render(template, { inputs: { value } }))
    }),
  )
})

test('any text can be quoted in a template', () => {
  fc.assert(fc.property(texts, (text) => valueFor(`-{{ ${writeLiteral(text)} }}`) === `-${text}`))
})

test('an escaped pattern takes a value out of any line', () => {
  const part = texts.map((text) => text.replaceAll('\n', ''))
  fc.assert(
    fc.property(part, part, part, (before, value, after) => {
      expect(pickAll(`.${before}${value}${after}`, `.${escapePattern(before)}{*}${escapePattern(after)}`)).toEqual([
        value,
      ])
    }),
  )
})
