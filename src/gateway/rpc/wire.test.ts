import fc from 'fast-check'
import { expect, test } from 'vitest'
import { JsonBytes } from './json-bytes.ts'
import { decode, encode, lineReader, maxMessageBytes } from './wire.ts'

const awkward = fc.string({ unit: fc.constantFrom('"', '\\', '\n', 'é', '😀', '}', ',', ':', 'x'.repeat(20)) })
const long = awkward.map((text) => `${text}.`.repeat(Math.ceil(9000 / (text.length + 1))) + text)
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: 'small' },
    fc.jsonValue({ maxDepth: 1 }),
    awkward,
    long,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(awkward, long, fc.constantFrom('result', 'arguments', '__proto__')), tie('value'), {
      maxKeys: 3,
    }),
  ),
}))
const payload = fc.dictionary(awkward, value, { maxKeys: 4 })
const line = (...message) => Buffer.concat(encode(...message).map((part) => Buffer.from(part))).toString()
const same = (a, b) => expect(JSON.stringify(a)).toBe(JSON.stringify(b))

test('any document reads as JSON.parse reads it', () => {
  fc.assert(
    fc.property(value, fc.constantFrom(0, 2), (document, indent) => {
      same(new JsonBytes(Buffer.from(JSON.stringify(document, null, indent))).parse(), document)
    }),
  )
})

test('arguments and results leave as they came, on one line, under the new id and name', () => {
  fc.assert(
    fc.property(payload, value, fc.constantFrom(0, 2), (carried, other, indent) => {
      const sent = { other, params: { other, arguments: carried, name: 'a' }, result: carried, id: 1 }
      const { params, result } = decode(Buffer.from(JSON.stringify(sent, null, indent)))
      const call = line({
        jsonrpc: '2.0',
        id: 9,
        method: 'tools/call',
        params: { name: 'b', arguments: params.arguments },
      })
      const answer = line({ jsonrpc: '2.0', id: 'x"', result })
      same(JSON.parse(call), { jsonrpc: '2.0', id: 9, method: 'tools/call', params: { name: 'b', arguments: carried } })
      same(JSON.parse(answer), { jsonrpc: '2.0', id: 'x"', result: carried })
      const defaults = { resultType: 'complete' }
      expect(JSON.parse(line({ jsonrpc: '2.0', id: 1, result }, defaults)).result.resultType).toBe('complete')
      expect((call + answer).match(/\n/g)).toHaveLength(2)
    }),
  )
})

test('a document that is cut short is refused', () => {
  fc.assert(
    fc.property(payload, fc.nat(), (document, cut) => {
      const bytes = Buffer.from(JSON.stringify({ document }))
      expect(() => decode(bytes.subarray(0, cut % bytes.length))).toThrow(SyntaxError)
    }),
  )
})

test('a number that JavaScript would round is kept, and of two results the last counts', () => {
  const { result } = decode(Buffer.from('{"result":{"n":1},"r\\u0065sult":{"n":12345678901234567891}}'))
  expect(line({ jsonrpc: '2.0', id: 1, result })).toContain('"result":{"n":12345678901234567891}')
})

test('lines are the same however the stream is cut', () => {
  fc.assert(
    fc.property(fc.array(awkward), fc.integer({ min: 1, max: 40 }), (texts, size) => {
      const bytes = Buffer.from(texts.map((text) => `${JSON.stringify({ text })}\r\n\n`).join(''))
      const seen = []
      const read = lineReader((each) => seen.push(decode(each).text), expect.unreachable)
      for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size))
      expect(seen).toEqual(texts)
    }),
  )
})

test('a line over the limit is reported once, and the next is read', () => {
  const seen = []
  const read = lineReader(
    (each) => seen.push(decode(each)),
    () => seen.push('too long'),
  )
  const block = Buffer.alloc(2 ** 20, 'x')
  for (let size = 0; size < 2 * maxMessageBytes; size += block.length) read(block)
  read(Buffer.from('\n[1]\n'))
  expect(seen).toEqual(['too long', [1]])
})
