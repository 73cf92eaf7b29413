import { randomBytes } from 'node:crypto'
import { z } from 'zod'
import { roles } from '../core/caller.ts'
import type { Scope } from '../core/services.ts'
import { tables } from './database.ts'
import { sha256 } from './digest.ts'

export const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(roles),
  workspace: z.string(),
  kind: z.enum(['agent', 'person']),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().nullable(),
  rate: z.int().describe('Requests a minute.'),
  maxBytes: z.int().describe('The largest request.'),
})
export type Token = z.output<typeof tokenSchema>

export const defaultLimits = { rate: 30_000, maxBytes: 16 * 2 ** 20 }

/** One table for all workspaces, as a request names its workspace only through its token. */
const tokenTables = tables(
  'tokens',
  [
    `CREATE TABLE tokens (
      id TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, workspace TEXT NOT NULL, kind TEXT NOT NULL,
      createdAt TEXT NOT NULL, expiresAt TEXT NOT NULL, revokedAt TEXT, rate INTEGER NOT NULL,
      maxBytes INTEGER NOT NULL, hash TEXT NOT NULL UNIQUE
    )`,
  ],
  { shared: true },
)

const columns = Object.keys(tokenSchema.shape) as (keyof Token)[]

/** Its secret holds 256 random bits, so a quick hash of it is as safe as a slow one. */
export function newToken(terms: Omit<Token, 'id' | 'createdAt' | 'expiresAt' | 'revokedAt'>, days: number) {
  const token: Token = {
    id: randomBytes(6).toString('hex'),
    ...terms,
    createdAt: new Date().toISOString(),
    expiresAt: new Date(Date.now() + days * 86_400_000).toISOString(),
    revokedAt: null,
  }
  return { token, secret: `flowjig_${randomBytes(32).toString('hex')}` }
}

export function saveToken(scope: Scope, token: Token, secret: string): void {
  const values = [...columns.map((column) => token[column]), sha256(secret)]
  scope.use(tokenTables).run(`INSERT INTO tokens (${columns}, hash) VALUES (${values.map(() => '?')})`, ...values)
}

export const findToken = (scope: Scope, hash: string): Token | undefined =>
  scope.use(tokenTables).get(`SELECT ${columns} FROM tokens WHERE hash = ?`, hash)

/** Of one workspace, or of all. */
export const listTokens = (scope: Scope, workspace?: string): Token[] =>
  scope
    .use(tokenTables)
    .all(`SELECT ${columns} FROM tokens WHERE workspace = coalesce(?, workspace) ORDER BY createdAt`, workspace)

export function revokeToken(scope: Scope, id: string): void {
  const now = new Date().toISOString()
  scope.use(tokenTables).run('UPDATE tokens SET revokedAt = coalesce(revokedAt, ?) WHERE id = ?', now, id)
}

export const stateOf = ({ revokedAt, expiresAt }: Token): 'valid' | 'revoked' | 'expired' =>
  revokedAt ? 'revoked' : Date.parse(expiresAt) <= Date.now() ? 'expired' : 'valid'
