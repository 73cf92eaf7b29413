import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { app, folder, mcp } from '../../../test/harness.ts'
import { ferns, request } from '../../../test/library.ts'
import { anthropicServer } from '../../../test/models.ts'
import { realN8n } from '../../../test/n8n.ts'
import { packageFolder } from '../../platform/package.ts'

const n8n = await realN8n()

const ownEntries = async ({ invoke }) =>
  (await invoke('library_list', { limit: 1000 })).entries.filter(({ sourceKind }) => sourceKind !== 'bundled')

test('each bundled draft has no finding, and passes its own trials', async () => {
  const bundled = join(packageFolder, 'examples', 'library')
  const { invoke } = app(n8n.options)
  expect((await invoke('workflow_check', { targets: [bundled] })).issues).toEqual([])
  const { cases } = await invoke('workflow_test', { paths: [bundled] })
  expect(cases.filter(({ passed }) => !passed)).toEqual([])
  const drafts = readdirSync(bundled).filter((name) => !name.includes('.cases.')).length
  expect(new Set(cases.map(({ file }) => file)).size).toBe(drafts)
  expect((await invoke('library_list')).total).toBe(drafts)
}, 300_000)

test('over MCP a check, a trial and a deploy of one draft are one attempt, and leave one entry', async () => {
  const home = folder()
  const { call } = await mcp({ env: { ...n8n.env, FLOWJIG_HOME: home } })
  const name = n8n.unique()
  await call('workflow_prompt', { description: request })
  expect((await call('workflow_deploy', { workflow: ferns({ name, operation: 'broadcast' }) })).isError).toBe(true)
  for (const tool of ['validate', 'trial', 'deploy', 'deploy'])
    await call(`workflow_${tool}`, { workflow: ferns({ name }) })
  const build = { attempts: 2, failedRules: { 'invalid-choice': 1 } }
  const entries = await ownEntries(app({ home }))
  expect(entries).toMatchObject([{ name, request, sourceKind: 'build', deploys: 1, trial: { ok: true }, build }])

  const { workflowId } = entries[0]
  await call('workflow_deploy', { id: workflowId, workflow: ferns({ name, text: 'And the moss' }) })
  const [revised, ...others] = await ownEntries(app({ home }))
  expect([revised, others]).toMatchObject([{ request, deploys: 2, workflowId }, []])
  expect(revised.trial).toBeUndefined()
  await call('workflow_trial', { id: workflowId })
  expect(await ownEntries(app({ home }))).toMatchObject([{ trial: { ok: true } }])
}, 120_000)

test('a build is kept with its trial, a change takes its place, and a plain deploy is kept too', async () => {
  const name = n8n.unique()
  const model = await anthropicServer([ferns({ name }), ferns({ name, text: 'And the moss' })])
  const jig = app({ ...n8n.options, ...model.options })
  const { workflowId } = await jig.invoke('workflow_build', { description: request })
  expect(await ownEntries(jig)).toMatchObject([
    { sourceKind: 'build', request, workflowId, deploys: 1, trial: { ok: true } },
  ])
  await jig.invoke('workflow_replace', { id: workflowId, description: 'Mention the moss' })
  await jig.invoke('workflow_deploy', { workflow: n8n.draft({ Hook: n8n.hook() }) })
  const entries = await ownEntries(jig)
  expect(entries).toMatchObject([
    { sourceKind: 'deploy', deploys: 1 },
    { request, workflowId, deploys: 2 },
  ])
  expect((await jig.invoke('library_get', { id: entries[1].id })).draft).toContain('And the moss')
}, 120_000)

test("the user's own n8n is a source, apart from trial copies", async () => {
  const deploy = (name, text) => app(n8n.options).invoke('workflow_deploy', { workflow: ferns({ name, text }) })
  const name = n8n.unique()
  const [own, copy] = [await deploy(name, name), await deploy('Flowjig trial (temporary)', n8n.unique())]
  const jig = app(n8n.options)
  await jig
    .invoke('library_sync', { n8n: true })
    .finally(() => jig.invoke('workflow_delete', { id: copy.workflowId, confirm: true }))
  const entries = await ownEntries(jig)
  expect(entries).toContainEqual(expect.objectContaining({ name, sourceKind: 'n8n', origin: own.url }))
  expect(entries.map(({ workflowId }) => workflowId)).not.toContain(copy.workflowId)
}, 120_000)
