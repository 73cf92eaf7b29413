import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { parse } from 'yaml'
import { app, folder } from '../harness.ts'
import { eventually, httpClient, serve } from '../serve.ts'
import { everythingServer, filesystemServer, homeWith } from '../upstreams.ts'
import { inBrowser, markup, openConsole } from './browser.ts'

async function withUpstreams() {
  const notes = folder({ 'a.txt': `Buy milk ${markup}`, 'b.txt': 'Call the bank' })
  const home = homeWith({ files: filesystemServer(notes), demo: everythingServer() }, { upstreamWaitMs: 60_000 })
  const server = await serve({ home })
  const agent = await httpClient(server.mcp, (await server.token({ name: 'agent' })).token)
  return { server, notes, agent, fileOf: (id) => join(home, 'macros', `${id}.yaml`) }
}

async function drag(page, from, to) {
  const middleOf = async (target) => {
    const { x, y, width, height } = await target.boundingBox()
    return [x + width / 2, y + height / 2]
  }
  await from.hover()
  await page.mouse.down()
  await page.mouse.move(...(await middleOf(to)), { steps: 8 })
  await page.mouse.up()
}

inBrowser('a macro is built by dragging, debugged, saved and called over MCP', async () => {
  const { server, notes, agent, fileOf } = await withUpstreams()
  const { page, button, field, node, dialog, sees, confirm, write, inspect } = await openConsole(server, '/macros')
  await button('New macro').first().click()
  await field('Id').fill('copy_note')
  await confirm('Open the editor')
  await button('Add an input').click()
  await field('Name').fill('note')
  await field('Name').press('Enter')

  const canvas = page.getByRole('region', { name: 'Graph of the macro' })
  const bottom = { targetPosition: { x: 40, y: 680 } }
  await button('read_text_file').dragTo(canvas)
  await field('path').fill(`${notes}/{{ inputs.note }}`)
  await button('If').dragTo(canvas, bottom)
  await field('Choose a value for Condition').selectOption('@read_text_file.text')
  await button('write_file').dragTo(canvas, bottom)
  await field('path').fill(`${notes}/copy.txt`)
  await field('Choose a value for content').selectOption('@read_text_file.text')
  await drag(page, node('write_file'), node('check/steps'))
  await button('echo').dragTo(canvas, bottom)
  await field('message').fill('Copied {{ steps.read_text_file.text }}')
  await drag(page, node('check').locator('.source'), node('echo').locator('.target'))
  await button('Do not wait for check').waitFor()

  await node('read_text_file').click()
  await field('Step id').fill('read')
  await field('Step id').press('Enter')
  await node('echo').click()
  await page.keyboard.press('Delete')
  await node('echo').waitFor({ state: 'detached' })
  await page.keyboard.press('Control+z')
  await node('write_file').click()
  await inspect('editor-step')
  await button('Back to the macro').click()
  await button('Add an output').click()
  await page.reload()
  await node('echo').waitFor()
  await inspect('editor')

  await button('Debug').click()
  await field('note').fill('a.txt')
  await button('Dry run').click()
  await sees('planned', node('write_file'))
  await node('write_file').click()
  await sees(markup, page.getByRole('list', { name: 'Steps' }))
  await inspect('debugger')
  expect(() => readFileSync(join(notes, 'copy.txt'))).toThrow()

  await button('Save').click()
  await sees('Saved version 1')
  expect(parse(readFileSync(fileOf('copy_note'), 'utf8')).steps).toMatchObject([
    { id: 'read' },
    { if: '@read.text', steps: [{ id: 'write_file', args: { content: '@read.text' } }] },
    { id: 'echo', depends_on: ['check'] },
  ])
  expect(await agent.text('macro__copy_note', { note: 'b.txt' })).toContain('Echo: Copied Call the bank')
  expect(readFileSync(join(notes, 'copy.txt'), 'utf8')).toBe('Call the bank')

  // The file is changed by hand while it is being edited here.
  await button('Graph').click()
  await field('Description').fill('Mine')
  const theirs = `# Theirs\n${readFileSync(fileOf('copy_note'), 'utf8')}`
  writeFileSync(fileOf('copy_note'), theirs)
  await button('Save').click()
  await sees('-# Theirs', dialog)
  expect(readFileSync(fileOf('copy_note'), 'utf8')).toBe(theirs)
  await confirm('Save mine as the next version')
  await sees('Saved version 2')
  const { invoke } = app({ home: server.home })
  expect((await invoke('macro_get', { id: 'copy_note' })).description).toBe('Mine')
  expect((await invoke('macro_get', { id: 'copy_note', version: 1 })).yaml).toBe(theirs)

  await button('YAML').click()
  await write('The macro’s YAML', theirs.replace('files__read_text_file', 'files__read_txt_file'))
  await sees(/files__read_txt_file/, page.getByRole('list', { name: 'Findings' }))
  await inspect('editor-yaml')
})

inBrowser('the wizard makes a macro from a recording', async () => {
  const { server, notes, agent } = await withUpstreams()
  await agent.text('record_start', { name: 'Copy a note' })
  const content = await agent.text('files__read_text_file', { path: join(notes, 'b.txt') })
  await agent.text('files__write_file', { path: join(notes, 'copy.txt'), content })
  await agent.text('files__list_directory', { path: notes })
  await agent.text('record_stop')

  const { page, button, link, field, sees, inspect } = await openConsole(server, '/macros/recordings')
  await page.getByText('files__write_file').click()
  await inspect('recordings')
  await link('Make a macro').click()
  await field('Id').fill('copy')
  await field('Description').fill('Copies a note.')
  await button('Use this recording’s steps').waitFor()
  await inspect('wizard-details')
  await button('Use this recording’s steps').click()
  await sees('It has 3 steps')
  await button('Next').click()
  await button('read_text_file').waitFor()
  await inspect('wizard-steps')
  await button('Next').click()
  await field('Steps run').selectOption('full_parallel')
  await button('Do not wait for write_file').click()
  await field('list_directory waits for').selectOption('write_file')
  await inspect('wizard-links')
  await button('Next').click()
  await sees('The checks find nothing wrong')
  await inspect('wizard-review')
  await button('Create macro').click()
  await sees('Test inputs')
  const saved = await agent.text('macro_get', { id: 'copy' })
  expect(saved).toMatch(/Copies a note.*depends_on:\s+- write_file/s)
  expect(saved).toContain('@read_text_file.')
  await link('Macros').first().click()
  await sees('Copies a note.')
  await inspect('macros')
})

inBrowser('an agent’s run appears by itself, and is cancelled and resumed', async () => {
  const { server, notes, agent } = await withUpstreams()
  const macro = `
    steps:
      - { id: wait, while: "loop.index == 0 or 'go' not in loop.previous.content", max_iterations: 900, steps: [
          { id: pause, tool: demo__trigger-long-running-operation, args: { duration: 0.3, steps: 1 }, idempotent: true },
          { id: list, tool: files__list_directory, args: { path: ${JSON.stringify(notes)} } } ] }
      - { id: done, tool: demo__echo, args: { message: finished } }
    outputs: { said: "@done.text" }`
  const { invoke } = app({ home: server.home })
  await invoke('macro_save', { id: 'watch', macro })
  const { page, button, link, sees, inspect } = await openConsole(server)
  await sees('Runs appear here')
  const { runId } = JSON.parse(await agent.text('macro_run', { id: 'watch', wait: false }))
  await sees('Running')
  await agent.text('files__read_text_file', { path: 'missing.txt' })
  await sees('files__read_text_file')
  await inspect('overview')
  await button('Latency').click()
  await page.getByRole('img', { name: 'Percentiles over time' }).waitFor()

  await link('watch').click()
  await sees('wait[1]/list')
  await button('Cancel').click()
  await sees('Cancelled')
  await inspect('run')
  writeFileSync(join(notes, 'go'), '')
  await button('Resume').click()
  await sees('Echo: finished')
  await eventually(async () => (await invoke('run_status', { id: runId })).status).toBe('success')
  await link('Runs').click()
  await sees('Success')
  await inspect('runs')
})

inBrowser('a person decides what becomes of a call that was cut off', async () => {
  const { server, agent } = await withUpstreams()
  const slow = { id: 'slow', tool: 'demo__trigger-long-running-operation', args: { duration: 600 }, idempotent: false }
  await app({ home: server.home }).invoke('macro_save', {
    id: 'once',
    macro: { steps: [slow, { id: 'after', value: 1 }] },
  })
  const { runId } = JSON.parse(await agent.text('macro_run', { id: 'once', wait: false }))
  const { button, node, sees, inspect } = await openConsole(server, `/macros/runs/${runId}`)
  await sees('running', node('slow'))
  await button('Cancel').click()
  await button('Resume').click()
  await sees('may have had its effect')
  await inspect('run-waiting')
  await button('Skip it').click()
  await sees('success', node('after'))
})
