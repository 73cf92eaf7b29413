import { readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { app, folder } from '../../test/harness.ts'
import { settings, updateConfig } from './config.ts'
import { folders } from './folders.ts'

const sample = settings({
  maxTries: z.number().default(3),
  quiet: z.boolean().default(false),
  tags: z.array(z.string()).default([]),
  serviceKey: z.string().optional().meta({ variable: 'SERVICE_KEY' }),
})
const homeWith = (config) => folder({ 'config.json': config })

afterEach(() => vi.unstubAllEnvs())

it('ranks an option over a variable over config.json over the default', () => {
  const home = homeWith('{"maxTries": 4}')
  expect(app().context.use(sample).maxTries).toBe(3)
  expect(app({ home }).context.use(sample).maxTries).toBe(4)
  vi.stubEnv('FLOWJIG_MAX_TRIES', '5')
  expect(app({ home }).context.use(sample).maxTries).toBe(5)
  expect(app({ home, maxTries: 6 }).context.use(sample).maxTries).toBe(6)
})

it('reads a variable as the type of its setting', () => {
  vi.stubEnv('FLOWJIG_QUIET', 'TRUE')
  vi.stubEnv('FLOWJIG_TAGS', 'a, b')
  vi.stubEnv('SERVICE_KEY', '0123')
  expect(app().context.use(sample)).toEqual({ maxTries: 3, quiet: true, tags: ['a', 'b'], serviceKey: '0123' })
})

it('reads a leading ~ as the home folder, which no shell is there to do', () => {
  const { context } = app({ home: homeWith('{"tags": ["~/skills", "a~/b", "~x"]}'), cache: '~/cache' })
  expect(context.use(sample).tags).toEqual([`${homedir()}/skills`, 'a~/b', '~x'])
  expect(context.use(folders).cache).toBe(join(homedir(), 'cache'))
})

it('names where a wrong value came from', () => {
  expect(() => app({ home: homeWith('{"maxTries": "x"}') }).context.use(sample)).toThrow(/"maxTries" in .*config\.json/)
  expect(() => app({ home: homeWith('{oops') }).context.use(sample)).toThrow(/config\.json is not valid JSON/)
  vi.stubEnv('FLOWJIG_MAX_TRIES', 'many')
  expect(() => app().context.use(sample)).toThrow(/^FLOWJIG_MAX_TRIES is wrong/)
})

it('reads a file saved on Windows', () => {
  expect(app({ home: homeWith('\uFEFF{\r\n"maxTries": 9\r\n}\r\n') }).context.use(sample).maxTries).toBe(9)
})

it("gives another workspace none of the server's own values", () => {
  vi.stubEnv('SERVICE_KEY', 'mine')
  const { runtime, context } = app({ maxTries: 6 })
  const other = runtime.context({ caller: { ...context.caller, workspace: 'other' } })
  expect(other.use(sample)).toMatchObject({ maxTries: 3, serviceKey: undefined })
})

it('keeps the other keys on a change, in a file that only its owner can read', () => {
  const home = homeWith('{"mine": 1}')
  updateConfig(app({ home }).context, () => ({ maxTries: 2 }))
  expect(JSON.parse(readFileSync(join(home, 'config.json'), 'utf8'))).toEqual({ version: 1, mine: 1, maxTries: 2 })
  if (process.platform !== 'win32') expect(statSync(join(home, 'config.json')).mode & 0o077).toBe(0)
})

it('refuses a newer format and leaves it untouched', () => {
  const home = homeWith('{"version": 99}')
  expect(() => updateConfig(app({ home }).context, () => ({ maxTries: 2 }))).toThrow(/newer Flowjig/)
  expect(readFileSync(join(home, 'config.json'), 'utf8')).toBe('{"version": 99}')
})
