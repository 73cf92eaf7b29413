import { expect } from 'vitest'
import { app } from '../harness.ts'
import { anthropicServer } from '../models.ts'
import { realN8n } from '../n8n.ts'
import { eventually, serve } from '../serve.ts'
import { inBrowser, markup, openConsole } from './browser.ts'

const n8n = await realN8n()

const orders = (name, path) => `name: ${name}
nodes:
  New order:
    webhook: { httpMethod: post, path: ${path}, responseMode: lastNode }
  Large:
    if: { conditions: "{{ $json.body.total }} > 100" }
  Tell sales:
    httpRequest:
      method: POST
      url: https://crm.example.com/api/leads
      jsonBody: { email: "{{ $json.body.email }}" }
  Thank:
    set: { assignments: { message: "Thanks, {{ $json.body.name }}" } }
links: |
  New order -> Large
  Large.true -> Tell sales
  Large.false -> Thank
`

inBrowser('a pasted draft is repaired, tried, deployed, run and changed', async () => {
  const server = await serve({ env: n8n.env })
  const { page, button, link, field, node, dialog, sees, confirm, write, downloaded, inspect } = await openConsole(
    server,
    '/workflows/new',
  )
  const [name, path] = [n8n.unique('Orders'), n8n.unique()]
  await write('Draft', orders(name, path))
  await node('New order').locator('.node-count').waitFor()
  await inspect('studio-findings')
  await button('Repair').click()
  await sees(/^\+.*httpMethod: POST/, dialog)
  await inspect('studio-repair')
  await confirm('Apply')
  await sees('The checks find nothing wrong')

  await page.reload()
  await button('Trial').click()
  await field('The trigger’s item').fill('{"body": {"total": 250, "email": "ada@example.com"}}')
  await button('Run trial').click()
  await sees('stand-in · 1 item', node('Tell sales'))
  await sees('ada@example.com', page.getByRole('region', { name: 'Data of Tell sales' }))
  await inspect('studio-trial')
  await node('New order').click()
  await sees('250', page.getByRole('region', { name: 'Data of New order' }))

  await button('Deploy').click()
  await field(/^Activate it/).check()
  await confirm('Deploy')
  const address = await dialog.locator('code').first().innerText()
  await inspect('studio-deployed')
  await confirm('Done')
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"total": 5, "name": "Ada"}' }
  expect(await (await fetch(address, post)).json()).toEqual({ message: 'Thanks, Ada' })
  await button('Executions').click()
  await button(/^#\d+$/).click()
  await sees('1 item', node('Thank'))
  await inspect('studio-execution')

  // Someone else saves while the draft is being edited.
  const id = /edit\/(\w+)/.exec(page.url())[1]
  const { invoke } = app({ home: server.home, ...n8n.options })
  const saved = async () => (await invoke('workflow_get', { id })).text
  await write('Draft', (await saved()).replace('Thanks,', 'Cheers,'))
  await invoke('workflow_edit', { id, edits: [{ set: { name: `${name} ${markup}` } }] })
  await button('Save to n8n').click()
  await sees('It changed while you were editing')
  await inspect('studio-conflict')
  expect(await saved()).not.toContain('Cheers')
  await confirm('Save mine as the next version')
  await sees(/Cheers/, dialog)
  await confirm('Save')
  await confirm('Done')
  expect(await saved()).toContain('Cheers')
  expect(await downloaded(() => button('Download').click())).toContain('Cheers')

  await button('History').click()
  await button('Restore…').first().waitFor()
  await inspect('studio-history')
  await button('Restore…').first().click()
  await confirm('Restore')
  await eventually(saved).toContain(markup)

  await link('Workflows').first().click()
  await field('Filter by name').fill(name)
  await link(`${name} ${markup}`).waitFor()
  await inspect('workflows')
  await link('Executions').click()
  await sees(`${name} ${markup}`)
  await inspect('executions')
  await page.goBack()
  await button(`Deactivate ${name} ${markup}`).click()
  await confirm('Deactivate')
  await eventually(async () => (await n8n.client.workflow(id)).active).toBe(false)
})

inBrowser('a described workflow is drafted, and feeds the library and its patterns', async () => {
  const right = orders(n8n.unique('Described'), n8n.unique())
  const model = await anthropicServer([right.replace('Large.false -> Thank', 'Large.false -> Nowhere'), right])
  const server = await serve({ env: { ...n8n.env, ...model.env } })
  const { page, button, link, field, node, sees, confirm, go, inspect } = await openConsole(server, '/workflows/new')
  await field('Describe it').fill('When an order comes in, tell sales of large ones and thank the rest')
  await button('Write the draft').click()
  await node('Tell sales').waitFor()

  await go('/workflows/patterns')
  await page.getByRole('table', { name: 'Patterns' }).waitFor()
  await inspect('patterns')
  await link('Library').click()
  await field('What should it do?').fill('an AI agent that answers chat messages')
  await sees(/score/)
  await page.locator('.react-flow__node').first().waitFor()
  await inspect('library')
  const title = await page.getByRole('heading', { level: 2 }).innerText()
  await button('Open in the editor').click()
  await confirm('Replace')
  await page.getByRole('heading', { level: 1, name: title }).waitFor()

  await button('Discard').click()
  await confirm('Discard')
  const exported = JSON.stringify(await app().invoke('workflow_compile', { workflow: right }))
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'export.json', mimeType: 'application/json', buffer: Buffer.from(`\uFEFF${exported}\r\n`) })
  await button('Turn into a draft').click()
  await sees('Large.true -> Tell sales', field('Draft'))
})
