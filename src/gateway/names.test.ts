import fc from 'fast-check'
import { expect, test } from 'vitest'
import { listedName, matchesAny } from './names.ts'

const name = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 80, size: 'max' })

test('every listed name is one that hosts accept, with room for their own prefix', () => {
  fc.assert(
    fc.property(name, name, fc.boolean(), (upstream, tool, prefix) => {
      expect(listedName(upstream, tool, prefix)).toMatch(/^[A-Za-z_][\w-]{0,49}$/)
    }),
  )
})

test('names that differ only in what had to be replaced or cut stay apart', () => {
  const long = 'x'.repeat(60)
  const pairs = [
    ['a:b', 't'],
    ['a.b', 't'],
    ['a_b', 't'],
    ['a', 'b/c'],
    ['a', 'b.c'],
    [`${long}1`, 't'],
    [`${long}2`, 't'],
  ]
  expect(new Set(pairs.map(([upstream, tool]) => listedName(upstream, tool))).size).toBe(pairs.length)
  expect(listedName('files', 'read-text_file')).toBe('files__read-text_file')
})

test('in a pattern only * is special', () => {
  expect(['read_file', 'a.b', 'axb', 'unread_x'].filter((each) => matchesAny(['read_*', 'a.b'], each))).toEqual([
    'read_file',
    'a.b',
  ])
})
