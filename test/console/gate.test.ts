import { expect } from 'vitest'
import { gated } from '../gate.ts'
import { folder } from '../harness.ts'
import { eventually, serve } from '../serve.ts'
import { inBrowser, markup, openConsole } from './browser.ts'

inBrowser('a plan is sent back, read again after a change, approved and verified', async () => {
  const { home, project, invoke, planned, status, write } = gated()
  const { page, button, link, field, sees, confirm, inspect } = await openConsole(await serve({ home }), '/gate')
  await sees('No plan waits for you')
  const task = await planned(`1. Say hi in greeting.txt.\n2. Leave ${markup} alone.`)
  await sees(markup)
  await inspect('gate-waiting')
  await button('Send back').click()
  await field('What should change?').fill('Say hello, not hi.')
  await confirm('Send back')
  await eventually(async () => (await status(task)).feedback).toContain('Say hello, not hi.')
  await sees('No plan waits for you')

  await invoke('gate_plan', { task, plan: 'Say hello in greeting.txt.' })
  await button('Approve').waitFor()
  await invoke('gate_plan', { task, plan: 'Say hello in greeting.txt, loudly.' })
  await sees('The agent changed this plan')
  expect(await button('Approve').count()).toBe(0)
  await button('I have read the change').click()
  await button('Approve').click()
  await eventually(async () => (await status(task)).state).toBe('ready')

  await link('Tasks').click()
  await invoke('gate_verify', { task })
  await sees('AssertionError')
  await inspect('gate-tasks')
  write('greeting.txt', 'hello')
  await invoke('gate_verify', { task })
  await sees('Verified')

  for (const text of ['Greetings are lower case.', 'Tests are run by hand.'])
    await invoke('memory_propose', { kind: 'fact', text, project })
  await link('Memory').click()
  const row = (text) => page.getByRole('row').filter({ hasText: text })
  await button('Keep', row('lower case')).click()
  await sees('Kept', row('lower case'))
  await inspect('gate-memory')
  await button('Forget this', row('by hand')).click()
  await confirm('Forget')
  const facts = async () => (await invoke('memory_list')).memories.filter(({ kind }) => kind === 'fact')
  await eventually(facts).toMatchObject([{ text: 'Greetings are lower case.', status: 'kept' }])
})

inBrowser('skills are browsed as text, and a route is tried', async () => {
  const root = folder({
    'pottery/SKILL.md': `---\nname: pottery\ndescription: Glaze and fire pottery in a kiln.\n---\n# Pottery\n${markup}\n`,
  })
  const { page, button, link, field, sees, inspect } = await openConsole(
    await serve({ env: { FLOWJIG_SKILL_DIRS: root } }),
    '/skills',
  )
  await field(/^Search \d+ skills/).fill('a test that fails now and then')
  await page.getByRole('heading', { name: 'flaky-tests' }).waitFor()
  await inspect('skills')
  await field(/^Search \d+ skills/).fill('glazing pots in a kiln')
  await sees(markup)
  await link('Try a route').click()
  await field(/^A request/).fill('The checkout test fails one time in ten; find out why')
  await button('Route').click()
  await sees('Debug mode')
  await page.reload()
  await sees('Main')
  await inspect('skills-route')
})
