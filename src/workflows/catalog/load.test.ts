import { once } from 'node:events'
import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { create } from 'tar'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { app, cli, folder } from '../../../test/harness.ts'
import { loadCatalog, useRelease } from './load.ts'
import { defaultRelease } from './settings.ts'

const described = (name, more = {}) => ({
  name,
  displayName: 'Acme',
  description: 'Launch rockets',
  version: 1,
  inputs: ['main'],
  outputs: ['main'],
  properties: [{ name: 'target', displayName: 'Target', type: 'string', default: '', required: true }],
  ...more,
})
const packageOf = (name, nodes, at = '') => ({
  [`${at}package.json`]: JSON.stringify({ name, version: '1.0.0' }),
  [`${at}dist/types/nodes.json`]: JSON.stringify(nodes),
})

/** An npm registry with two releases of n8n, whose only node is a Set in the version of the release's major number. */
async function registry() {
  const server = createServer((request, response) => {
    const [, name, tarball] = request.url.split('/')
    const version = (number, more) => [
      number,
      { name, version: number, dist: { tarball: `${url}${name}/${number}.tgz` }, ...more },
    ]
    if (tarball) {
      const cwd = folder(packageOf(name, [described('set', { version: Number.parseInt(tarball, 10) })], 'package/'))
      return void create({ gzip: true, cwd }, ['package']).pipe(response)
    }
    const versions =
      name === 'n8n'
        ? [defaultRelease, '1.5.0'].map((release) =>
            version(release, { dependencies: { 'n8n-nodes-base': `${release[0]}.0.7` } }),
          )
        : [version('1.0.7'), version('2.0.7')]
    response.end(
      JSON.stringify({ name, 'dist-tags': { latest: versions[0][0] }, versions: Object.fromEntries(versions) }),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const url = `http://127.0.0.1:${server.address().port}/`
  return {
    npm_config_registry: url,
    npm_config_noproxy: '127.0.0.1',
    npm_config_cache: folder(),
    FLOWJIG_CACHE: folder(),
  }
}

describe('the download', () => {
  test("goes through the user's npm, once, even when several start together", async () => {
    const env = await registry()
    const get = () => cli(['node', 'get', 'set'], { env })
    const first = await Promise.all([get(), get(), get()])
    expect(first.map(({ stdout }) => stdout.split('\n')[0])).toEqual(Array(3).fill('set@2: Launch rockets'))
    expect(first.map(({ stderr }) => stderr).join()).toContain('Fetched n8n-nodes-base 2.0.7.')
    expect((await get()).stderr).toBe('')

    const [index] = readdirSync(join(env.FLOWJIG_CACHE, 'catalog')).map((name) =>
      join(env.FLOWJIG_CACHE, 'catalog', name),
    )
    truncateSync(index, readFileSync(index).length - 1)
    expect(await get()).toMatchObject({ status: 0, stderr: expect.stringContaining('Fetching') })
  })

  test('follows a switch of release, and keeps the old one if the new cannot be had', async () => {
    for (const [name, value] of Object.entries(await registry())) vi.stubEnv(name, value)
    onTestFinished(() => void vi.unstubAllEnvs())
    const home = folder()
    const { context } = app({ home })
    await useRelease(context, '1.5.0')
    await expect(useRelease(context, '9.9.9')).rejects.toThrow(/n8n 9.9.9 could not be fetched.*FLOWJIG_NODE_SOURCES/s)
    await expect(useRelease(context, 'latest --force')).rejects.toThrow(/not an n8n release/)
    for (const scope of [context, app({ home }).context]) {
      const catalog = await loadCatalog(scope)
      expect([catalog.release, catalog.versions('n8n-nodes-base.set')]).toEqual(['1.5.0', [1]])
    }
  })
})

describe('nodeSources', () => {
  const load = (...nodeSources) => loadCatalog(app({ nodeSources, cache: folder() }).context)
  const base = () => folder(packageOf('n8n-nodes-base', [described('set')], 'node_modules/n8n-nodes-base/'))

  test('an installation stands in for the download, and a package adds community nodes', async () => {
    const catalog = await load(
      base(),
      folder(packageOf('@acme/n8n-nodes-acme', [described('acme', { usableAsTool: true })])),
    )
    expect(catalog.release).toBeUndefined()
    expect(catalog.types).toEqual(['n8n-nodes-base.set', '@acme/n8n-nodes-acme.acme', '@acme/n8n-nodes-acme.acmeTool'])
  })

  test('community nodes are found and explained beside the built-in ones, and a change is noticed', async () => {
    const path = join(folder(), 'nodes.json')
    const env = { FLOWJIG_NODE_SOURCES: path }
    writeFileSync(path, `\ufeff${JSON.stringify([described('n8n-nodes-acme.acme')])}\r\n`)
    expect((await cli(['node', 'search', 'launch a rocket'], { env })).stdout).toMatch(/^n8n-nodes-acme.acme: /)
    expect((await cli(['node', 'get', 'slack'], { env })).status).toBe(0)
    writeFileSync(path, JSON.stringify([described('n8n-nodes-acme.acme', { version: [1, 2] })]))
    expect((await cli(['node', 'get', 'acme'], { env })).stdout).toMatch(/^n8n-nodes-acme.acme@2.*target\*/s)
  })

  test.each([
    [{}, /holds no nodes.json/],
    [{ 'nodes.json': '<html>' }, /not valid JSON/],
    [{ 'nodes.json': '[{"name": "a.b"}]' }, /not a list of n8n node descriptions.*0.displayName/],
    [{ 'nodes.json': JSON.stringify([described('acme')]) }, /which package "acme" is from/],
  ])('a bad source is named: %j', async (files, message) => {
    await expect(load(folder(files))).rejects.toThrow(message)
  })
})
