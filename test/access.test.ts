// Generated from the list of operations, so that a new one is tried as soon as it is declared.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { createRuntime } from '../src/app/app.ts'
import { roles } from '../src/core/caller.ts'
import { toolsets } from '../src/core/operation.ts'
import { app, folder } from './harness.ts'
import { httpClient, serve } from './serve.ts'
import { everythingServer, homeWith } from './upstreams.ts'

const operations = [...createRuntime().operations.values()]

/** Each gives the operations that it carries, and a way to call one with a token. A call gives all that it was told. */
const surfaces = {
  MCP: {
    kind: 'agent',
    carries: ({ toolset, standsFor }) => toolset !== undefined && !standsFor,
    async connect(server, { token }) {
      const host = await httpClient(server.mcp, token)
      return {
        list: host.tools,
        call: (name, input) =>
          host.raw('tools/call', { name, arguments: input }).then(JSON.stringify, ({ message }) => message),
      }
    },
  },
  HTTP: {
    carries: () => true,
    async connect(server, { token }) {
      const headers = { authorization: `Bearer ${token}` }
      return {
        list: async () =>
          Object.keys((await (await fetch(`${server.api}/openapi.json`, { headers })).json()).paths).map((path) =>
            path.slice('/api/'.length),
          ),
        call: async (name, input) =>
          (await fetch(`${server.api}/${name}`, { method: 'POST', headers, body: JSON.stringify(input) })).text(),
      }
    },
  },
}

const serveAll = (more = {}) => serve({ args: ['--toolsets', toolsets.join()], ...more })

function sample(schema, word) {
  if (schema.enum) return schema.enum[0]
  if (schema.anyOf) return sample(schema.anyOf.find(({ type }) => type === 'string') ?? schema.anyOf[0], word)
  if (schema.type === 'array') return [sample(schema.items ?? {}, word)]
  if (schema.type === 'object')
    return Object.fromEntries((schema.required ?? []).map((key) => [key, sample(schema.properties[key], word)]))
  return { number: 1, integer: 1, boolean: true }[schema.type] ?? word
}

/** The least input, and that with each optional field in turn, with the word wherever text goes. */
function inputsFor({ input }, word) {
  const schema = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' })
  const least = sample(schema, word)
  const fuller = Object.entries(schema.properties ?? {}).map(([key, field]) => ({
    ...least,
    [key]: sample(field, word),
  }))
  return [
    least,
    ...fuller.filter((each) => JSON.stringify(each).split(word).length > JSON.stringify(least).split(word).length),
  ]
}

/** The operations whose answer holds the marker, for some input. */
async function revealing(client, among, words, marker) {
  const found = new Set()
  for (const operation of among) {
    for (const input of words.flatMap((word) => inputsFor(operation, word))) {
      if ((await client.call(operation.name, input)).includes(marker)) found.add(operation.name)
    }
  }
  return [...found]
}

test('a viewer can change nothing', () => {
  const open = operations.filter(({ role, effect, standsFor }) => role === 'viewer' && effect !== 'read' && !standsFor)
  expect(open.map(({ name }) => name)).toEqual([])
})

describe.each(Object.entries(surfaces))('over %s', (_, { carries, connect, kind = 'person' }) => {
  const carried = operations.filter(carries)

  test('each operation is listed for, and open to, exactly the roles that it names', async () => {
    const server = await serveAll()
    for (const role of roles) {
      const client = await connect(server, await server.token({ role }))
      const listed = await client.list()
      for (const operation of carried) {
        const least = operation.role ?? (operation.effect === 'read' ? 'viewer' : 'editor')
        const allowed = roles.indexOf(role) >= roles.indexOf(least)
        // The role is checked before the input, so no handler runs.
        const told = await client.call(operation.name, ['no object'])
        expect(told, `${role} calls ${operation.name}`).toContain(allowed ? 'Wrong input' : `needs the ${least} role`)
        if (!operation.listed) expect(listed.includes(operation.name), `${role} lists ${operation.name}`).toBe(allowed)
      }
    }
  })

  test('an upstream’s tools, resources and prompts need the role that it names', async () => {
    const home = homeWith(
      { e: everythingServer(), staff: { ...everythingServer(), role: 'editor' } },
      { upstreamWaitMs: 60_000 },
    )
    const server = await serveAll({ home })
    const [viewer, runner] = await Promise.all(
      ['viewer', 'runner'].map(async (role) => connect(server, await server.token({ role }))),
    )
    expect((await runner.list()).filter((name) => name.endsWith('__echo'))).toEqual(['e__echo'])
    expect(await runner.call('upstream_call', { name: 'e__echo', arguments: { message: 'hi' } })).toContain('Echo: hi')
    expect(await runner.call('upstream_list', {})).not.toContain('staff')
    expect(await viewer.call('e__echo', {})).toContain('needs the runner role')
    expect(await viewer.call('upstream_search', { query: 'echo' })).not.toContain('e__echo')
    for (const [name, input] of Object.entries({
      upstream_call: { name: 'staff__echo' },
      upstream_resources: { upstream: 'staff' },
      upstream_prompts: { upstream: 'staff' },
    })) {
      expect(await runner.call(name, input), name).toContain('needs the editor role')
    }
  })

  test('no operation shows or changes another workspace, or reads a file of the server', {
    timeout: 300_000,
  }, async () => {
    const marker = 'only-for-the-default-workspace'
    let n8nRequests = 0
    const n8n = createServer((_, response) => response.writeHead(401).end(String(n8nRequests++)))
    await once(n8n.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => n8n.close().closeAllConnections())
    const env = { N8N_BASE_URL: `http://127.0.0.1:${n8n.address().port}`, N8N_API_KEY: marker }
    const { command, args } = everythingServer()
    const home = homeWith({ canary: { command, args: [...args, marker], env: { KEY: marker } } })
    const server = await serveAll({ home, env })

    const { invoke } = app({ home })
    await invoke('record_start', { name: marker })
    await invoke('canary__echo', { message: marker })
    await invoke('record_stop')
    await invoke('macro_create', { id: 'canary', description: marker })
    const { runId } = await invoke('macro_run', { id: 'canary' })
    const [memory] = inputsFor(
      operations.find(({ name }) => name === 'memory_propose'),
      marker,
    )
    await invoke('memory_propose', memory)
    const { id: tokenId } = await server.token({ name: marker })
    await invoke('audit_list')
    const words = ['canary', 'canary__get-env', 'default', runId, tokenId]
    const state = async () => [
      readFileSync(join(home, 'config.json'), 'utf8'),
      ...(await Promise.all(['macro_list', 'recording_list', 'run_list', 'memory_list'].map((name) => invoke(name)))),
      (await invoke('token_list')).tokens.find(({ id }) => id === tokenId),
    ]
    const before = await state()

    const stranger = await connect(server, await server.token({ role: 'admin', kind, workspace: 'other' }))
    const files = folder({
      'file.json': JSON.stringify({ name: marker, nodes: [], connections: {}, mcpServers: { [marker]: { command } } }),
      'SKILL.md': `---\nname: ${marker}\ndescription: ${marker}\n---\n${marker}`,
    })
    expect(
      await revealing(stranger, carried, [...words, files, join(files, 'file.json'), '../../config.json'], marker),
    ).toEqual([])
    expect(await stranger.call('canary__get-env', {})).toContain('There is no tool')
    expect(await state()).toEqual(before)
    expect(n8nRequests).toBe(0)

    // The same calls do find all this from inside, so the search above could have failed.
    const member = await connect(server, await server.token({ role: 'admin' }))
    const reads = carried.filter(({ effect, name }) => effect === 'read' && !name.startsWith('node_'))
    expect(await revealing(member, reads, ['canary'], marker)).toEqual(
      expect.arrayContaining(['upstream_list', 'macro_get', 'recording_list']),
    )
    expect(n8nRequests).toBeGreaterThan(0)
  })
})
