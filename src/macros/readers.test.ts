import { expect, test } from 'vitest'
import { app } from '../../test/harness.ts'
import { everythingServer, homeWith } from '../../test/upstreams.ts'

test('the results of an upstream that is kept from a role do not reach it through a trace or a recording', async () => {
  const { invoke } = app({ home: homeWith({ pay: { ...everythingServer(), role: 'editor' } }) })
  await invoke('record_start')
  await invoke('pay__echo', { message: 'Salaries' })
  await invoke('record_stop')
  await invoke('macro_create', { id: 'm' })
  await invoke('macro_grant', { id: 'm' })
  const [runner, viewer] = ['runner', 'viewer'].map((role) => ({ role, name: role }))
  const { runId: id } = await invoke('macro_run', { id: 'm' }, runner)

  expect((await invoke('run_status', { id }, runner)).outputs).toEqual({ echo: 'Echo: Salaries' })
  expect((await invoke('run_trace', { id }, { role: 'editor' })).steps).toHaveLength(1)
  await expect(invoke('run_trace', { id }, runner)).rejects.toThrow('need the editor role')
  await expect(invoke('macro_try', { id: 'm' }, runner)).rejects.toThrow('need the editor role')
  for (const [name, input] of [['run_status', { id }], ['recording_show'], ['macro_infer']])
    await expect(invoke(name, input, viewer)).rejects.toThrow('need the editor role')
})

test("nor through the recording of a macro's call, or the error in a list of runs", async () => {
  const { invoke } = app({ home: homeWith({ pay: { ...everythingServer(), role: 'editor' } }) })
  await invoke('record_start')
  await invoke('pay__echo', { message: 'Salaries' })
  await invoke('record_stop')
  await invoke('macro_create', { id: 'm' })
  await invoke('record_start')
  await invoke('macro__m')
  await invoke('record_stop')
  await expect(invoke('recording_show', {}, { role: 'viewer' })).rejects.toThrow('need the editor role')

  await invoke('macro_save', {
    id: 'bad',
    macro: { steps: [{ id: 'a', tool: 'pay__get-sum', args: { a: '{{ 1 }}x', b: 2 } }] },
  })
  await invoke('macro_run', { id: 'bad' })
  const errorFor = async (role) => (await invoke('run_list', { macro: 'bad' }, { role })).runs[0].error
  expect([await errorFor('editor'), await errorFor('viewer')]).toEqual([expect.any(String), undefined])
})
