import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import { GuardError } from '../../core/errors.ts'
import { operation } from '../../core/operation.ts'
import { audit } from '../../platform/audit.ts'
import { Database, databasePath } from '../../platform/database.ts'
import { writeNewFile } from '../../platform/files.ts'

/** What guards access, and an index that is made from the library's entries. */
const withheld = new Set(['marker_secret', 'tokens.hash', 'library_index'])
const pieceLength = 2 ** 20

function tablesIn(source: Database, wanted?: string[]): string[] {
  const names = source
    .all<{ name: string }>(
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY 1",
    )
    .map(({ name }) => name)
    .filter((name) => name !== 'formats' && !withheld.has(name))
  const unknown = wanted?.find((name) => !names.includes(name))
  if (unknown) throw new GuardError(`There is no table ${unknown}. These exist: ${names.join(', ')}.`)
  return ['formats', ...new Set(wanted ?? names)]
}

export const exportData = operation({
  name: 'data_export',
  description: "Export all that the workspace's database holds as JSON Lines, one {table, row} to a line.",
  input: z.object({
    path: z.string().describe('A new file to write. Like the database, it may hold secrets typed into workflows.'),
    tables: z.array(z.string()).optional().describe('Only these tables.'),
  }),
  output: z.object({ path: z.string(), rows: z.record(z.string(), z.int()).describe('How many, by table.') }),
  effect: 'read',
  role: 'admin',
  commands: [{ usage: 'data export <path>', example: 'flowjig data export flowjig.jsonl' }],
  local: () => true,
  async handler({ path, tables }, context) {
    context.use(audit).flush()
    const rows: Record<string, number> = {}
    // A connection of its own sees one moment throughout, and holds up no other call.
    const source = new Database(databasePath(context))
    async function* pieces() {
      let piece = ''
      for (const table of tablesIn(source, tables)) {
        rows[table] = 0
        for (const stored of source.each<object>(`SELECT * FROM "${table}"`)) {
          const row = Object.entries(stored).filter(([column]) => !withheld.has(`${table}.${column}`))
          piece += `${JSON.stringify({ table, row: Object.fromEntries(row) })}\n`
          rows[table]++
          if (piece.length < pieceLength) continue
          yield piece
          piece = await setImmediate('', { signal: context.signal })
        }
      }
      yield piece
    }
    try {
      source.run('BEGIN')
      await writeNewFile(path, pieces())
    } finally {
      source.run('ROLLBACK')
      source.close()
    }
    return { path, rows }
  },
  text: ({ path, rows }) =>
    [`Wrote ${path}:`, ...Object.entries(rows).map(([table, count]) => `  ${table}: ${count}`)].join('\n'),
})
