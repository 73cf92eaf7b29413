import { expect, it } from 'vitest'
import { app, folder } from '../../test/harness.ts'
import { tables } from './database.ts'

const first = 'CREATE TABLE notes (text TEXT, done INTEGER)'
const second = "ALTER TABLE notes ADD COLUMN tag TEXT DEFAULT 'none'"
const open = (home, ...migrations) => app({ home }).context.use(tables('notes', migrations))

it('brings older data up to date, whole', () => {
  const home = folder()
  open(home, first).run('INSERT INTO notes VALUES (?, ?)', "it's", true)
  expect(open(home, first, second).all('SELECT * FROM notes')).toEqual([{ text: "it's", done: 1, tag: 'none' }])
})

it('refuses newer data and leaves it as it was', () => {
  const home = folder()
  open(home, first, second).run('INSERT INTO notes (text) VALUES (?)', 'kept')
  expect(() => open(home, first)).toThrow(/notes data was written by a newer Flowjig/)
  expect(open(home, first, second).get('SELECT text FROM notes')).toEqual({ text: 'kept' })
})

it('undoes all of a migration that fails', () => {
  const home = folder()
  expect(() => open(home, first, 'NOT SQL')).toThrow()
  expect(open(home, first).all('SELECT * FROM notes')).toEqual([])
})

it('undoes all of a transaction that throws', () => {
  const notes = open(folder(), first)
  const work = () => {
    notes.run('INSERT INTO notes (text) VALUES (?)', 'lost')
    throw new Error('stop')
  }
  expect(() => notes.transaction(work)).toThrow('stop')
  expect(notes.all('SELECT * FROM notes')).toEqual([])
})
