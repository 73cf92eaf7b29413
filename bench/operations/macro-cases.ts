import { join } from 'node:path'
import { createRuntime } from '../../src/app/app.ts'
import type { Operation } from '../../src/core/operation.ts'
import { addressOf, program } from '../gateway/programs.ts'
import { reference } from '../macros/setup.ts'
import { fixed, shared, sized } from './case.ts'
import type { Interface } from './interfaces.ts'
import { macro, many } from './samples.ts'
import { folder, type Site } from './site.ts'

const { operations } = createRuntime()
const newId = ({ unique }: Site) => unique().replaceAll('-', '_')

/** A recording belongs to the session that began it. Ending none, or beginning a second, is refused. */
const setRecording = (name: 'record_start' | 'record_stop') => (_: Site, through: Interface) =>
  through.call(operations.get(name) as Operation, {}).then(
    () => ({}),
    () => ({}),
  )

async function record({ jig, scale }: Site): Promise<string> {
  await jig.call('record_start')
  for (const at of many(5 * scale, Number)) await jig.call('all__echo', { message: `hello ${at}` })
  return (await jig.call('record_stop')).id
}
const recording = shared(record)

async function save(site: Site, steps: object[] = macro(5).steps): Promise<string> {
  return (await site.jig.call('macro_save', { id: newId(site), macro: { format: 1, steps } })).id
}
const run = shared(async ({ jig }) => (await jig.call('macro_run', { id: 'macro0' })).runId)
const slow = shared((site) => save(site, [{ id: 'a', tool: 'all__trigger-long-running-operation', args: {} }]))

/** n8n can reach no upstream on stdio. */
const overHttp = shared(async (site) => {
  const { url } = await addressOf([...program(import.meta.resolve('../../test/programs/everything.ts')), 'http'])
  await site.jig.call('upstream_add', { name: 'web', url })
  return save(
    site,
    macro(5 * site.scale).steps.map((step) => ({ ...step, tool: 'web__echo' })),
  )
})

async function upstream({ jig, unique }: Site): Promise<{ name: string }> {
  const name = unique()
  await jig.call('upstream_add', { name, ...reference('memory') })
  return { name }
}

export const macroCases = {
  record_start: fixed(setRecording('record_stop')),
  record_stop: fixed(setRecording('record_start')),
  macro_create: sized(async (site) => ({ id: newId(site), recording: await recording(site) })),
  macro_infer: sized(async (site) => ({ recording: await recording(site) })),
  recording_list: fixed(),
  recording_show: sized(async (site) => ({ id: await recording(site) })),
  recording_delete: fixed(async (site) => ({ id: await record(site) })),
  macro_list: sized(),
  macro_get: sized({ id: 'macro0' }),
  macro_validate: sized({ id: 'macro0' }),
  macro_save: sized((site) => ({ id: newId(site), macro: JSON.stringify(macro(5 * site.scale)) })),
  macro_delete: sized(async (site) => ({ id: await save(site) })),
  macro_grant: fixed({ id: 'macro1' }),
  macro_tool: fixed({ name: 'all__echo' }),
  macro_import: sized((site) => {
    const node = (at: number) => ({
      id: `n${at}`,
      kind: 'tool_call',
      server: 'all',
      tool: 'echo',
      args_template: { message: 'hi' },
    })
    const skill = { id: newId(site), name: 'Echo', description: 'Echo', graph: { nodes: many(5 * site.scale, node) } }
    return { path: folder({ 'skill.json': JSON.stringify(skill) }) }
  }),
  macro_run: sized({ id: 'macro0' }),
  macro_try: sized({ id: 'macro0' }),
  macro_export: sized(async (site) => ({ id: await overHttp(site), n8n: true })),
  run_status: sized(async (site) => ({ id: await run(site) })),
  run_cancel: fixed(async (site) => ({
    id: (await site.jig.call('macro_run', { id: await slow(site), wait: false })).runId,
  })),
  run_resume: fixed(async (site) => {
    const { runId: id } = await site.jig.call('macro_run', { id: 'macro1', wait: false })
    await site.jig.call('run_cancel', { id })
    return { id, interrupted: 'repeat' }
  }),
  run_list: fixed(),
  run_trace: sized(async (site) => ({ id: await run(site) })),
  upstream_list: fixed(),
  upstream_check: fixed({ name: 'all' }),
  upstream_search: fixed({ query: 'add two numbers' }),
  upstream_call: sized(({ scale }) => ({ name: 'all__echo', arguments: { message: 'hello '.repeat(200 * scale) } })),
  upstream_resources: fixed({ upstream: 'all' }),
  upstream_prompts: fixed({ upstream: 'all' }),
  upstream_import: fixed(({ unique }) => {
    const config = JSON.stringify({ mcpServers: { [unique()]: reference('memory') } })
    return { path: join(folder({ 'mcp.json': config }), 'mcp.json'), dryRun: true }
  }),
  upstream_add: fixed(({ unique }) => ({ name: unique(), ...reference('memory') })),
  upstream_disconnect: fixed({ name: 'all' }),
  upstream_remove: fixed(upstream),
}
