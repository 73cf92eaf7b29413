import fc from 'fast-check'
import { expect, test } from 'vitest'
import { SearchIndex } from './search.ts'

const tools = () =>
  new SearchIndex({ name: 3, text: 1 })
    .add('sheets', { name: 'googleSheets', text: 'Read and append rows of a spreadsheet' })
    .add('mail', { name: 'send_email', text: ['Sends messages', 'with a Google account'] })
    .add('zh', { name: '调试', text: '系统地排查程序错误，找到根本原因' })
    .add('ru', { text: 'Проверка безопасности кода' })
    .add('fr', { text: 'Rédiger un résumé' })
const ids = (hits) => hits.map(({ id }) => id)

test.each([
  ['appending a row', 'sheets'],
  ['google', 'sheets'],
  ['SENDING EMAILS', 'mail'],
  ['帮我排查这个错误', 'zh'],
  ['проверка кода', 'ru'],
  ['rediger', 'fr'],
])('%s finds %s first', (query, id) => {
  expect(tools().search(query)[0].id).toBe(id)
})

test('a score tells a whole match from a stray word', () => {
  expect(tools().search('send email')[0].score).toBeGreaterThan(0.7)
  expect(tools().search('zebras gallop past rows near Nairobi savanna')[0].score).toBeLessThan(0.2)
  expect(tools().search('the of and')).toEqual([])
})

test('a document can be replaced, removed and filtered out', () => {
  const index = tools().add('sheets', { text: 'calendar' })
  expect(ids(index.search('google'))).toEqual(['mail'])
  expect(index.search('google', { filter: (id) => id !== 'mail' })).toEqual([])
  index.remove('mail')
  expect([index.search('google'), index.size, index.has('mail')]).toEqual([[], 4, false])
})

test('damaged bytes do not open', () => {
  expect(SearchIndex.open(tools().save().subarray(0, 200))).toBeUndefined()
  const bytes = tools().save()
  bytes[bytes.length - 12] ^= 1
  expect(SearchIndex.open(bytes)).toBeUndefined()
})

const text = fc.array(fc.oneof(fc.constantFrom('red', 'green', 'blue', '红色'), fc.string({ unit: 'grapheme' })))
const texts = fc.array(
  text.map((words) => words.join(' ')),
  { maxLength: 80, size: 'max' },
)

test('saving midway changes no result, and a limit only cuts the list short', () => {
  fc.assert(
    fc.property(texts, texts, text, (before, after, words) => {
      const kept = new SearchIndex({ text: 1 })
      for (const [at, text] of before.entries()) kept.add(`${at}`, { text })
      const opened = SearchIndex.open(kept.save())
      for (const [at, text] of after.entries()) for (const index of [kept, opened]) index.add(`${at * 2}`, { text })
      const all = kept.search(words.join(' '), { limit: 1000 })
      expect(opened.search(words.join(' '), { limit: 3 })).toEqual(all.slice(0, 3))
      for (const { score } of all) expect(score > 0 && score <= 1).toBe(true)
    }),
    { numRuns: 30 },
  )
})
