import { expect } from 'vitest'
import { eventually, serve } from '../serve.ts'
import { inBrowser, openConsole } from './browser.ts'

const emptyPages = {
  '/': 'Start here',
  '/workflows': 'Connect an n8n',
  '/workflows/executions': 'Connect an n8n',
  '/workflows/new': 'What should the workflow do?',
  '/workflows/patterns': 'No builds in this time',
  '/macros': 'No macros yet',
  '/macros/runs': 'Nothing has run yet',
  '/macros/recordings': 'No recordings yet',
  '/macros/edit/first': 'Drag a tool here',
  '/gate': 'No plan waits for you',
  '/gate/tasks': 'No tasks to show',
  '/gate/memory': 'No memories to show',
  '/skills/route': 'See which skills',
  '/upstreams': 'No upstreams yet',
  '/audit?kind=tool': 'No event fits',
  '/macros/runs/none': 'There is no run none',
  '/nowhere': 'There is no page at this address',
}

inBrowser('each page of a new install opens by its address, and says what to do first', async () => {
  const { go, sees, inspect } = await openConsole(await serve())
  for (const [path, advice] of Object.entries(emptyPages)) {
    await go(path)
    await sees(advice)
    await inspect(`empty${path.replace(/\W+/g, '-')}`)
  }
})

inBrowser('the printed link signs in, and the theme and the keyboard work', async () => {
  const server = await serve()
  const { page, button, field, sees, inspect } = await openConsole(server)
  await sees('Start here')
  expect(page.url()).toBe(`${server.url}/`)

  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  await sees('No macros yet')
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  const light = await background()
  await button('Switch between light and dark').click()
  await page.reload()
  await sees('No macros yet')
  expect(await background()).not.toBe(light)
  await button('Switch between light and dark').click()

  await button('Sign out').click()
  await field('Link or token').fill('flowjig_wrong')
  await page.keyboard.press('Enter')
  await sees('That sign-in is not valid')
  await inspect('sign-in')
  await field('Link or token').fill(server.console)
  await page.keyboard.press('Enter')
  await sees('Start here')

  await server.stop()
  await sees('Reconnecting')
})

inBrowser('a viewer is offered only what it may do, and is signed out when its token is revoked', async () => {
  const server = await serve()
  const { id, token } = await server.token({ role: 'viewer', kind: 'person' })
  const { button, link, sees } = await openConsole(server, '/upstreams', `${server.url}/#token=${token}`)
  await sees('No upstreams yet')
  expect(await button('Add upstream').first().isDisabled()).toBe(true)
  await eventually(() => link('Audit').count()).toBe(0)
  const headers = { authorization: `Bearer ${server.console.split('=')[1]}` }
  await fetch(`${server.api}/token_revoke`, { method: 'POST', headers, body: JSON.stringify({ id }) })
  await sees('That sign-in is not valid')
})
