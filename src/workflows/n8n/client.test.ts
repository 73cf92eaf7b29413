import { describe, expect, test } from 'vitest'
import { app, cli } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import { listener, proxy } from '../../../test/n8n-listener.ts'
import { N8n } from './client.ts'
import { ApiError, ProviderError } from './errors.ts'

const n8n = await realN8n()
const { baseUrl } = n8n.client
const at = (n8nBaseUrl) => app({ ...n8n.options, n8nBaseUrl })

test.each([
  ['https://n8n.example.com/', 'https://n8n.example.com'],
  ['https://n8n.example.com/api/v1', 'https://n8n.example.com'],
  [' https://example.com/n8n/api/v1/ ', 'https://example.com/n8n'],
  ['n8n.example.com/home/workflows', 'https://n8n.example.com'],
  ['localhost:5678', 'http://localhost:5678'],
])('the address %s is read as %s', (typed, root) => {
  expect(new N8n({ baseUrl: typed, apiKey: 'key' }).baseUrl).toBe(root)
})

describe('a failure says what to do', () => {
  test('a wrong key', async () => {
    const error = await app({ ...n8n.options, n8nApiKey: 'wrong' })
      .invoke('workflow_list')
      .catch((thrown) => thrown)
    expect(error).toBeInstanceOf(ApiError)
    expect(error).toMatchObject({ statusCode: 401, message: expect.stringContaining('set N8N_API_KEY') })
  })

  test('a host that breaks every connection', async () => {
    const { url } = await proxy(baseUrl, () => undefined)
    const error = await at(url)
      .invoke('workflow_list')
      .catch((thrown) => thrown)
    expect(error).toBeInstanceOf(ProviderError)
    expect(error.message).toContain(`Cannot reach n8n at ${url}`)
  })

  test('a host that never answers', async () => {
    const { url } = await listener(() => {})
    await expect(new N8n({ baseUrl: url, apiKey: 'key' }).send(url, {}, 0.1)).rejects.toThrow('no answer in 0.1 s')
  })

  test('a server that is not n8n', async () => {
    const page = await listener((_, response) => response.end('<html>Welcome</html>'))
    await expect(at(page.url).invoke('workflow_list')).rejects.toThrow("does not serve n8n's API")
    await expect(at((await listener({ hello: 1 })).url).invoke('workflow_list')).rejects.toThrow(
      "does not serve n8n's API",
    )
  })

  test('a redirect, which the key does not follow', async () => {
    const elsewhere = await listener()
    const { url } = await proxy(baseUrl, (request) => [301, '', { location: elsewhere.url + request.url }])
    await expect(at(url).invoke('workflow_list')).rejects.toThrow(`redirects to ${elsewhere.url}.`)
    expect(elsewhere.requests).toEqual([])
  })

  test('no n8n at all, an unknown id and an id that is none', async () => {
    expect(await cli(['list'])).toMatchObject({ status: 2, stderr: expect.stringContaining('flowjig local start') })
    await expect(at(baseUrl).invoke('workflow_activate', { id: 'nothing' })).rejects.toThrow('no workflow nothing')
    await expect(at(baseUrl).invoke('workflow_activate', { id: '../tags' })).rejects.toThrow('is not an id')
  })

  test('a rate limit that lasts', async () => {
    const { url, requests } = await proxy(baseUrl, () => [429, '', { 'retry-after': '600' }])
    await expect(at(url).invoke('workflow_list')).rejects.toThrow('Try again in 600 s')
    expect(requests).toHaveLength(1)
  })
})

describe('a retry makes no duplicate', () => {
  test.each([
    ['a rate limit', () => [429, '', { 'retry-after': '0' }]],
    ['a gateway that was down', () => [502, 'Bad gateway']],
    ['a gateway that lost the answer', (pass) => pass().then(() => [502, 'Bad gateway'])],
    ['a connection that broke after n8n had saved', (pass) => pass().then(() => undefined)],
  ])('after %s', async (_, fail) => {
    let posts = 0
    const { url } = await proxy(baseUrl, ({ method }, pass) =>
      method === 'POST' && ++posts === 1 ? fail(pass) : pass(),
    )
    const { name, workflowId } = await at(url).invoke('workflow_deploy', {
      workflow: n8n.draft({ Hook: n8n.hook(), End: 'noOp' }),
    })
    const namesakes = (await n8n.client.list('/workflows', { name })).filter((each) => each.name === name)
    expect(namesakes.map(({ id }) => id)).toEqual([workflowId])
  })
})

test('a list has every page', async () => {
  const name = n8n.unique()
  for (const end of 'abcde') {
    await n8n.client.request('POST', '/workflows', {
      body: { name: name + end, nodes: [], connections: {}, settings: {} },
    })
  }
  // Small pages, and of this test's workflows only: others come and go between pages.
  const { url, requests } = await proxy(baseUrl, (request, pass) => {
    request.url = request.url.replace('limit=250', `limit=2&name=${name}`)
    return pass()
  })
  expect((await at(url).invoke('workflow_list', { name })).total).toBe(5)
  expect(requests).toHaveLength(3)
})
