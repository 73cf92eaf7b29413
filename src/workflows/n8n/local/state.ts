import { join } from 'node:path'
import { z } from 'zod'
import { FlowjigError } from '../../../core/errors.ts'
import type { Scope } from '../../../core/services.ts'
import { parseJson, readTextIfAny, writeFile } from '../../../platform/files.ts'
import { folders } from '../../../platform/folders.ts'
import type { Address } from '../client.ts'

/** The release of the local n8n. */
export const localRelease = '2.41.1'

const format = z.object({
  version: z.literal(1),
  port: z.number(),
  email: z.string(),
  password: z.string(),
  apiKey: z.string().optional(),
})
export type LocalState = z.output<typeof format>

export function localPaths(scope: Scope) {
  const { data, cache } = scope.use(folders)
  const folder = join(data, 'n8n')
  return {
    folder,
    program: join(cache, 'local-n8n', localRelease),
    state: join(folder, 'local.json'),
    pid: join(folder, 'pid'),
    log: join(folder, 'n8n.log'),
  }
}

export function readState(scope: Scope): LocalState | undefined {
  const path = localPaths(scope).state
  const text = readTextIfAny(path)
  if (text === undefined) return undefined
  const state = format.safeParse(parseJson(text, path))
  if (state.success) return state.data
  throw new FlowjigError('invalid', `${path} is damaged, or was written by a newer Flowjig.`)
}

export const writeState = (scope: Scope, state: LocalState): void =>
  writeFile(localPaths(scope).state, `${JSON.stringify(state, null, 2)}\n`, { mode: 0o600 })

export const urlOf = ({ port }: LocalState): string => `http://127.0.0.1:${port}`

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** The process that was last started as the local n8n, if one with its id still runs. */
export function localPid(scope: Scope): number | undefined {
  const pid = Number(readTextIfAny(localPaths(scope).pid))
  return pid > 0 && isAlive(pid) ? pid : undefined
}

export const statusOf = (url: string): Promise<number | undefined> =>
  fetch(url, { method: 'HEAD', signal: AbortSignal.timeout(30_000) }).then(
    ({ status }) => status,
    () => undefined,
  )

export async function runningLocal(scope: Scope): Promise<Address | undefined> {
  const state = readState(scope)
  if (!state?.apiKey || !localPid(scope)) return undefined
  const baseUrl = urlOf(state)
  return (await statusOf(`${baseUrl}/healthz/readiness`)) === 200 ? { baseUrl, apiKey: state.apiKey } : undefined
}
