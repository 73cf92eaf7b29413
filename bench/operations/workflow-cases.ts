import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { fixed, shared, sized } from './case.ts'
import { draft, many } from './samples.ts'
import { folder, type Site } from './site.ts'

const request = 'When an order comes in by webhook, label it and post it to Slack.'
const body = { name: 'Ada' }

const file = ({ newDraft }: Site) => join(folder({ 'flow.yaml': newDraft() }), 'flow.yaml')
const exported = shared(({ jig, newDraft }) => jig.call('workflow_compile', { workflow: newDraft() }))
const deploy = async ({ jig, newDraft }: Site, activate = false, last?: string) =>
  (await jig.deploy(newDraft(last), { activate })).workflowId
const idle = shared((site) => deploy(site))
const live = shared((site) => deploy(site, true))
const failing = shared((site) => deploy(site, true, 'stopAndError: { errorMessage: No stock }'))
const waiting = shared(async ({ jig, unique }) => {
  const workflow = draft(unique(), 2, 'wait: { amount: 1, unit: hours }').replace('lastNode', 'onReceived')
  return (await jig.deploy(workflow, { activate: true })).workflowId
})

/** Calls a workflow, and waits until n8n has stored the new execution with this status. */
async function execution({ jig }: Site, id: string, status: 'error' | 'waiting'): Promise<string> {
  const latest = async () => (await jig.executions(id, { status, limit: 1 }))[0]?.id
  const before = await latest()
  // A failing workflow answers with an error.
  await jig.call('workflow_call', { id, body }).catch(() => {})
  for (let tries = 0; tries < 200; tries++, await setTimeout(50)) {
    const now = await latest()
    if (now && now !== before) return now
  }
  throw new Error(`No execution became ${status}.`)
}
const failed = shared(async (site) => execution(site, await failing(site), 'error'))

const edit = ({ unique }: Site) => [{ node: 'N1', set: { 'assignments.note': unique() } }]
const tag = shared(async ({ jig, unique }) => (await jig.call('tag_create', { name: unique() })).name)

/** Exports that differ, as the library keeps one of each, and that stop short of the Code node, which it bars. */
async function templates(site: Site, count: number): Promise<string> {
  const text = JSON.stringify(await site.jig.call('workflow_compile', { workflow: draft('template', 5) }))
  return folder(Object.fromEntries(many(count, (at) => [`${at}.json`, text.replace(/template|label/g, site.unique())])))
}
const library = shared(async (site) => site.jig.call('library_sync', { from: await templates(site, 10 * site.scale) }))
const withLibrary = (input: object) => sized((site) => library(site).then(() => ({ ...input })))

export const workflowCases = {
  workflow_build: sized({ description: request }),
  workflow_replace: fixed(async (site) => ({ id: await deploy(site), description: request })),
  workflow_prompt: sized(({ scale }) => ({ description: many(scale, () => request).join(' ') })),
  node_search: fixed({ query: 'add a row to a spreadsheet' }),
  node_get: fixed({ type: 'slack', operation: 'message.post' }),
  workflow_draft: sized(async (site) => ({ workflow: JSON.stringify(await exported(site)) })),
  workflow_graph: sized(async (site) => ({ workflow: JSON.stringify(await exported(site)) })),
  workflow_compile: sized((site) => ({ workflow: site.newDraft() })),
  workflow_validate: sized((site) => ({ workflow: site.newDraft() })),
  workflow_check: sized((site) => ({ targets: [file(site)] })),
  workflow_fix: sized(({ newDraft }) => ({ targets: [folder({ 'flow.yaml': newDraft().replace('POST', 'post') })] })),
  rule_list: fixed(),
  workflow_trial: sized(({ newDraft }) => ({ workflow: newDraft(), input: { body } })),
  workflow_test: fixed(({ newDraft }) => {
    const cases = JSON.stringify({ cases: [{ name: 'answers', input: { body }, expect: { status: 200 } }] })
    return { paths: [folder({ 'flow.yaml': newDraft(), 'flow.cases.yaml': cases })] }
  }),
  workflow_deploy: sized(({ newDraft }) => ({ workflow: newDraft() })),
  workflow_list: fixed(),
  workflow_activate: fixed(async (site) => ({ id: await deploy(site) })),
  workflow_deactivate: fixed(async (site) => ({ id: await deploy(site, true) })),
  workflow_delete: fixed(async (site) => ({ id: await deploy(site), confirm: true })),
  workflow_sync: fixed(),
  workflow_call: fixed(async (site) => ({ id: await live(site), body })),
  workflow_executions: fixed(async (site) => failed(site).then(async () => ({ id: await failing(site) }))),
  execution_get: sized(async (site) => ({ id: await failed(site) })),
  execution_retry: fixed(async (site) => {
    const id = await deploy(site, true, 'stopAndError: { errorMessage: No stock }')
    const stopped = await execution(site, id, 'error')
    await site.jig.edit(id, [{ replace: { N9: { noOp: {} } } }], { activate: true })
    return { id: stopped, latest: true }
  }),
  execution_stop: fixed(async (site) => ({ id: await execution(site, await waiting(site), 'waiting') })),
  tag_list: fixed(),
  tag_create: fixed(({ unique }) => ({ name: unique() })),
  tag_add: fixed(async (site) => ({ id: await deploy(site), tags: [await tag(site)] })),
  tag_remove: fixed(async (site) => {
    const tagged = { id: await idle(site), tags: [await tag(site)] }
    await site.jig.call('tag_add', tagged)
    return tagged
  }),
  local_status: fixed(),
  workflow_get: sized(async (site) => ({ id: await idle(site) })),
  workflow_export: sized(async (site) => ({ id: await idle(site) })),
  workflow_edit: sized(async (site) => ({ id: await deploy(site), edits: edit(site) })),
  workflow_history: fixed(async (site) => ({ id: await idle(site) })),
  workflow_rollback: sized(async (site) => {
    const id = await deploy(site)
    await site.jig.edit(id, edit(site))
    return { id }
  }),
  workflow_search: withLibrary({ query: 'save form entries to a spreadsheet' }),
  library_patterns: fixed(),
  library_list: withLibrary({}),
  library_get: fixed(async ({ jig }) => ({ id: (await jig.call('library_list', { limit: 1 })).entries[0]?.id })),
  library_export: withLibrary({}),
  library_sync: sized(async (site) => ({ from: await templates(site, 10 * site.scale) })),
  library_remove: fixed(async (site) => {
    await site.jig.call('library_sync', { from: await templates(site, 1) })
    return { ids: [(await site.jig.call('library_list', { source: 'folder', limit: 1 })).entries[0]?.id] }
  }),
}
