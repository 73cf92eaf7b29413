import { randomUUID } from 'node:crypto'
import getPort from 'get-port'
import { afterAll, inject, onTestFinished } from 'vitest'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { N8n } from '../src/workflows/n8n/client.ts'
import { startLocal } from '../src/workflows/n8n/local/server.ts'
import { removeWorkflow } from '../src/workflows/n8n/publish.ts'

async function address() {
  const { FLOWJIG_TEST_N8N_URL: baseUrl, FLOWJIG_TEST_N8N_KEY: apiKey } = process.env
  if (baseUrl && apiKey) return { baseUrl, apiKey }
  const runtime = createRuntime({ home: inject('n8nHome'), localPort: await getPort() })
  const call = { caller: localCaller('person', 'test'), progress: (message) => process.stderr.write(`${message}\n`) }
  return startLocal(runtime.context(call)).finally(() => runtime.close())
}

/**
 * A real n8n: the one that FLOWJIG_TEST_N8N_URL and FLOWJIG_TEST_N8N_KEY name, else the run's own local one.
 * Await it at the top of a test file, where an install has no time limit.
 */
export async function realN8n() {
  const { baseUrl, apiKey } = await address()
  const client = new N8n({ baseUrl, apiKey })
  const mark = randomUUID().slice(0, 8)
  let count = 0
  const unique = (word = 'test') => `${word}-${mark}-${++count}`
  afterAll(async () => {
    const made = (await client.list('/workflows')).filter(({ name }) => name.includes(mark))
    await Promise.all(made.map(({ id }) => removeWorkflow(client, id)))
  })
  return {
    client,
    /** For `cli` and `mcp`. */
    env: { N8N_BASE_URL: baseUrl, N8N_API_KEY: apiKey },
    /** For `app` and the SDK. */
    options: { n8nBaseUrl: baseUrl, n8nApiKey: apiKey },
    /** A new name or webhook path. Workflows named with it are deleted when the test file ends. */
    unique,
    /** Makes a credential for the length of one test. */
    async credential(type, data) {
      const { id, name } = await client.request('POST', '/credentials', { body: { name: unique(), type, data } })
      onTestFinished(() => client.request('DELETE', `/credentials/${id}`))
      return { id, name }
    },
    /** A draft's Webhook node on a new path, which answers with the last node's item. */
    hook: (more = {}) => ({ webhook: { httpMethod: 'POST', path: unique(), responseMode: 'lastNode', ...more } }),
    /** A draft with a new name, whose nodes are linked in their order unless `links` says otherwise. */
    draft: (nodes, links = Object.keys(nodes).join(' -> ')) =>
      `name: ${unique()}\nnodes: ${JSON.stringify(nodes)}\nlinks: ${JSON.stringify(links)}`,
  }
}
