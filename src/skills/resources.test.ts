import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { folder, mcp } from '../../test/harness.ts'
import { skill } from '../../test/skills.ts'

function serving(files, modern = false) {
  const env = { FLOWJIG_SKILL_DIRS: folder(files), FLOWJIG_SKILL_SOURCES: 'project', FLOWJIG_CACHE: folder() }
  return mcp({ env, cwd: folder(), modern })
}

const files = {
  'pdf/SKILL.md': skill('pdf', 'Merge PDF files', { more: 'license: MIT\n' }),
  'pdf/references/my forms.md': '\ufeffForms\r\n',
  'pdf/logo.png': Buffer.from([0x89, 0, 0xff]),
  'Wild/SKILL.md': '\ufeff---\r\nname: Wild One\r\ndescription: Use when: asked\r\n---\r\nBody',
  '调试/SKILL.md': skill('调试', '排查错误'),
}

test('an agent routes, loads and confirms through the tools', async () => {
  const { call } = await serving(files)
  expect((await call('skill_route', { query: 'merge two PDFs' })).text).toMatch(/Load first: pdf\nPrecedence: /)
  expect((await call('skill_get', { name: 'pdf' })).text).toMatch(/^Steps of pdf.*my forms\.md/s)
  await call('skill_confirm', { query: 'staple the annexes', name: 'pdf' })
  expect((await call('skill_search', { query: 'staple these' })).text).toMatch(/^pdf/)
})

test('the index, the core instructions and each skill are resources', async () => {
  const { client } = await serving(files)
  const read = async (uri) => (await client.readResource({ uri })).contents[0]
  const listed = (await client.listResources()).resources.filter(({ uri }) => uri.startsWith('skill://'))
  expect(listed.map(({ name }) => name)).toEqual(['wild-one', 'pdf', '调试'])
  for (const { uri, name } of listed) expect((await read(uri)).text).toContain(`name: ${name}`)
  expect((await read('flowjig://skills/index')).text).toContain('pdf: Merge PDF files')
  expect((await read('flowjig://skills/core')).text).toContain('skill_route')
  await expect(read('skill://pdf/..%2FWild%2FSKILL.md')).rejects.toThrow()
})

test.each([false, true])('Skills over MCP passes the checks that a host must make (modern: %s)', async (modern) => {
  const many = Array.from({ length: 120 }, (_, at) => [`z${at}/SKILL.md`, skill(`z${at}`, 'Filler')])
  const { client } = await serving({ ...files, ...Object.fromEntries(many) }, modern)
  const request = (method, params) => client.request({ method, params }, z.looseObject({}))
  expect(client.getServerCapabilities().extensions).toHaveProperty(['io.modelcontextprotocol/skills'])
  const first = await request('skills/list', {})
  const second = await request('skills/list', { cursor: first.nextCursor })
  expect([first.skills.length + second.skills.length, second.nextCursor]).toEqual([122, undefined])
  expect(first).toMatchObject({ ttlMs: expect.any(Number), cacheScope: 'private' })

  const [wild, pdf] = first.skills
  expect(pdf.resources).toHaveLength(3)
  for (const entry of [wild, pdf]) {
    expect(entry.uri).toBe(`skill://${entry.frontmatter.name}/SKILL.md`)
    expect((await request('skills/get', { uri: entry.uri })).skill).toEqual(entry)
    for (const { uri, digest, size } of entry.resources) {
      const [{ text, blob }] = (await client.readResource({ uri })).contents
      const bytes = blob ? Buffer.from(blob, 'base64') : Buffer.from(text)
      expect([`sha256:${createHash('sha256').update(bytes).digest('hex')}`, bytes.length]).toEqual([digest, size])
      if (uri === entry.uri) expect(parse(text.split('---\n')[1])).toEqual(entry.frontmatter)
    }
  }
  await expect(request('skills/get', { uri: 'skill://ghost/SKILL.md' })).rejects.toMatchObject({ code: -32602 })
})
