import type { Scope } from '../../core/services.ts'
import { tables } from '../../platform/database.ts'
import { type Accepted, acceptedByAll, acceptedIn } from './accepted.ts'
import type { N8n } from './client.ts'

/** What Flowjig has learnt of one n8n. */
export interface Instance extends Accepted {
  /** Its release, where it tells. */
  version?: string
  /** Whether the fields are those that it lists itself. */
  described: boolean
  syncedAt: number
}

const store = tables('instances', ['CREATE TABLE instances (url TEXT PRIMARY KEY, learnt TEXT NOT NULL)'])

/** An upgrade of n8n is noticed within this time. */
const freshMs = 10 * 60_000

async function page(n8n: N8n, path: string): Promise<string> {
  const response = await n8n.send(n8n.baseUrl + path)
  return response.ok ? response.text() : ''
}

/** The API does not say. The editor's error reporter is told the release: in the page or, earlier, by a script. */
async function versionOf(n8n: N8n): Promise<string | undefined> {
  const encoded = (await page(n8n, '/')).match(/name="n8n:config:sentry" content="([^"]*)"/)?.[1]
  const settings = encoded ? Buffer.from(encoded, 'base64').toString() : await page(n8n, '/rest/sentry.js')
  return settings.match(/n8n@(\d+\.\d+\.\d+)/)?.[1]
}

/** The script of n8n's API docs holds it too, and is the only copy served by an n8n under a folder like ~/.npm. */
async function apiDocument(n8n: N8n): Promise<object> {
  const script = await page(n8n, '/api/v1/docs/swagger-ui-init.js')
  const json = script.match(/"swaggerDoc": (\{\n.*?\n {2}\}),\n/s)?.[1]
  if (json) return JSON.parse(json)
  const yaml = await page(n8n, '/api/v1/openapi.yml')
  return yaml.startsWith('openapi:') ? (await import('yaml')).parse(yaml, { maxAliasCount: -1 }) : {}
}

/** Learnt on first contact and kept. With `anew`, nothing that was kept is trusted. */
export async function instanceOf(scope: Scope, n8n: N8n, { anew = false } = {}): Promise<Instance> {
  const database = scope.use(store)
  const row = database.get<{ learnt: string }>('SELECT learnt FROM instances WHERE url = ?', n8n.baseUrl)
  const known: Instance | undefined = row && !anew ? JSON.parse(row.learnt) : undefined
  if (known?.described && Date.now() - known.syncedAt < freshMs) return known

  const version = await versionOf(n8n)
  const learn = async () => {
    const accepted = acceptedIn(await apiDocument(n8n))
    return { ...(accepted ?? acceptedByAll), described: !!accepted }
  }
  const unchanged = known?.described && version && known.version === version
  const instance = { ...(unchanged ? known : await learn()), version, syncedAt: Date.now() }
  database.run('INSERT OR REPLACE INTO instances VALUES (?, ?)', n8n.baseUrl, JSON.stringify(instance))
  return instance
}
