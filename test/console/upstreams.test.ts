import { expect } from 'vitest'
import { eventually, httpClient, serve } from '../serve.ts'
import { everythingServer } from '../upstreams.ts'
import { inBrowser, markup, openConsole } from './browser.ts'

inBrowser('an upstream is added and checked, and its calls are filtered and exported', async () => {
  const server = await serve()
  const { page, button, link, field, dialog, sees, confirm, downloaded, inspect } = await openConsole(
    server,
    '/upstreams',
  )
  const { command, args } = everythingServer()
  await button('Add upstream').first().click()
  await field('Name').fill('demo')
  await field('Command').fill(command)
  await field('Arguments').fill(args.join('\n'))
  await inspect('upstreams-add')
  await confirm('Add and check')
  await sees('demo__echo')
  await inspect('upstreams')

  await button('Add upstream').click()
  await button('Paste a configuration').click()
  await field('JSON with mcpServers').fill('{"mcpServers": {"broken": {"command": "flowjig-no-such-program"}}}')
  await confirm('Add')
  await dialog.waitFor({ state: 'detached' })
  await button('Check').click()
  await sees(/flowjig-no-such-program/, page.getByRole('alert'))
  await inspect('upstreams-failed')
  await button('Remove broken').click()
  await confirm('Remove')
  await eventually(() => page.getByRole('list', { name: 'Upstreams' }).getByRole('listitem').count()).toBe(1)

  await link('Audit').click()
  await sees('upstream_remove')
  const agent = await httpClient(server.mcp, (await server.token({ name: 'agent' })).token)
  await agent.text('demo__echo', { message: markup })
  await agent.text('demo__get-sum', { a: 1, b: 2 })
  await sees('demo__get-sum')
  await inspect('audit')
  await field('Name').fill('echo')
  await page.reload()
  await button(/demo__echo/).click()
  await sees(markup, dialog)
  await inspect('audit-event')
  await page.keyboard.press('Escape')
  const lines = (await downloaded(() => button('Export these').click())).trim().split('\n')
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([{ name: 'demo__echo', input: { message: markup } }])
})
