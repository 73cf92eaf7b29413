import { parseExpressionAt } from 'acorn'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parseChain } from './chain.ts'
import { parseCode, parseExpression, splitExpression } from './parse.ts'
import { renameReferences } from './references.ts'

const pieces = (text) => splitExpression(text).map(({ start, end }) => text.slice(start, end))
const errors = (text) => parseExpression(text).flatMap(({ error }) => error?.message ?? [])

describe('expressions', () => {
  it.each([
    ['=a {{ 1 }} b {{2}}', [' 1 ', '2']],
    ['={{ open', [' open']],
    ['=\\{{ no }}', []],
    ['=\\\\{{ yes }}', [' yes ']],
    ['={{ "a\\}}b" }}', [' "a\\}}b" ']],
    ['={{ {a: {b: 1}} }}', [' {a: {b: 1']],
  ])('splits %s', (text, expected) => expect(pieces(text)).toEqual(expected))

  it('reads a leading brace as an object', () => {
    expect(parseExpression('={{ {a: 1, b: 2} }}')[0].tree.type).toBe('ObjectExpression')
  })

  it('says what is wrong and where', () => {
    expect(errors('={{ }} {{ const a = 1 }}')).toEqual(['It is empty', 'A statement stands where a value must'])
    expect(parseExpression('=ab {{ a b }}')[0].error).toEqual({ message: 'Unexpected token', at: 9 })
  })

  it('gives ordered ranges inside any text, and never throws', () => {
    const text = fc.array(fc.constantFrom('{', '}', '{{', '}}', '\\', 'a', '"', ' ', '(')).map((each) => each.join(''))
    fc.assert(
      fc.property(text, (value) => {
        let last = 0
        for (const { start, end, tree, error } of parseExpression(value)) {
          expect(value.slice(start - 2, start)).toBe('{{')
          expect(start >= last && start <= end && end <= value.length).toBe(true)
          expect(Boolean(tree)).not.toBe(Boolean(error))
          last = end
        }
      }),
    )
  })

  it('gives a plain chain the tree that the parser gives it', () => {
    const step = fc.constantFrom(
      '.a',
      '.$b',
      '.new',
      '[0]',
      '[01]',
      `['c d']`,
      '["\\n"]',
      '()',
      '("")',
      `('A')`,
      ' ',
      '.',
      '?.a',
      '+1',
    )
    let chains = 0
    fc.assert(
      fc.property(fc.constantFrom(' $json', '$', '\n$node'), fc.array(step, { maxLength: 4 }), (head, steps) => {
        const source = head + steps.join('')
        const tree = parseChain(source)
        if (!tree) return
        chains++
        expect(tree).toEqual({ ...JSON.parse(JSON.stringify(parseExpressionAt(source, 0, { ecmaVersion: 'latest' }))) })
      }),
      { numRuns: 500 },
    )
    expect(chains).toBeGreaterThan(100)
  })

  it('reports nesting that is too deep as an error', () => {
    expect(errors(`={{ ${'['.repeat(100_000)} }}`)).toHaveLength(1)
  })
})

it('reads Code as the body of an async function', () => {
  expect(parseCode('const a = await f(); return a').error).toBeUndefined()
  expect(parseCode('const a = 1; const a = 2').error.message).toMatch(/already been declared/)
})

describe('renaming', () => {
  const rename = (text, kind = 'expression', to = "Bob's") =>
    renameReferences(text, kind, (name) => (name === 'A' ? to : undefined))

  it.each([
    [`={{ $('A').item.json.A }} $('A')`, `={{ $('Bob\\'s').item.json.A }} $('A')`],
    [`={{ $node["A"].json }}{{ $node.A.json }}`, `={{ $node["Bob's"].json }}{{ $node['Bob\\'s'].json }}`],
    ['={{ {a: $items(`A`)} }}', `={{ {a: $items('Bob\\'s')} }}`],
    [`={{ $item(0).$node["A"].json + $('AB').item }}`, `={{ $item(0).$node["Bob's"].json + $('AB').item }}`],
  ])('respells %s', (text, expected) => expect(rename(text)).toBe(expected))

  it('leaves comments and other strings in Code', () => {
    expect(rename(`// $('A')\nreturn $("A").all("A")`, 'code')).toBe(`// $('A')\nreturn $("Bob's").all("A")`)
  })

  it('writes any name so that it reads back as that name', () => {
    const name = fc.array(fc.constantFrom('}', '{', '\\', "'", '"', '\n', 'é', 'a'), { minLength: 1 })
    fc.assert(
      fc.property(name, fc.constantFrom(`$('A')`, `$("A")`, '$node.A'), (letters, reference) => {
        const seen = []
        renameReferences(rename(`={{ ${reference} }}`, 'expression', letters.join('')), 'expression', (found) => {
          seen.push(found)
        })
        expect(seen).toEqual([letters.join('')])
      }),
    )
  })
})
