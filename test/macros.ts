import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile } from '../src/platform/files.ts'
import { app, folder } from './harness.ts'
import { homeWith } from './upstreams.ts'

/** The upstream `ledger`, whose `read` and `write` note each call's start and end. */
export function ledger() {
  const root = folder({ 'ledger.mjs': readFileSync(new URL('programs/ledger.ts', import.meta.url)), log: '' })
  const file = join(root, 'log')
  const events = () => readFileSync(file, 'utf8').split('\n').slice(0, -1)
  return {
    server: { command: process.execPath, args: [join(root, 'ledger.mjs'), file] },
    events,
    calls: () => events().flatMap((line) => (line.startsWith('start ') ? line.slice(6) : [])),
    clear: () => writeFileSync(file, ''),
  }
}

export const read = (id, args = {}, rest = {}) => ({ id, tool: 'ledger__read', args: { id, ...args }, ...rest })
export const write = (id, args = {}, rest = {}) => ({ ...read(id, args, rest), tool: 'ledger__write' })

/** Flowjig in this process with the ledger as an upstream. */
export function macroApp(settings = {}, servers = {}) {
  const book = ledger()
  const home = homeWith({ ledger: book.server, ...servers }, settings)
  const { invoke, ...rest } = app({ home })
  const put = (id, macro) =>
    writeFile(join(home, 'macros', `${id}.yaml`), typeof macro === 'string' ? macro : JSON.stringify(macro))
  const run = (macro, input = {}, options = {}) => {
    put('main', macro)
    return invoke('macro_run', { id: 'main', input, ...options })
  }
  return { ...book, ...rest, home, invoke, put, run }
}
