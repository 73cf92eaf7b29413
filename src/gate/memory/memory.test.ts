import { expect, test, vi } from 'vitest'
import { gated, repository } from '../../../test/gate.ts'
import { cli, mcp } from '../../../test/harness.ts'

async function remembering(...texts) {
  const gate = gated()
  const ids = []
  for (const text of texts)
    ids.push((await gate.invoke('memory_propose', { kind: 'decision', text, project: gate.project })).id)
  await gate.invoke('memory_keep', { ids })
  const offer = async (request) => gate.status(await gate.approved('Do it.', request))
  return { ...gate, ids, offer }
}

test('only kept memories that bear on the task are offered, and work waits for the answer', async () => {
  const { invoke, project, ids, offer } = await remembering(
    'Prices are stored in cents.',
    'Add new icons as SVG files.',
  )
  await invoke('memory_propose', { kind: 'fact', text: 'Prices exclude tax.', project })
  const elsewhere = await invoke('memory_propose', {
    kind: 'fact',
    text: 'Prices are floats.',
    project: repository({}),
  })
  await invoke('memory_keep', { ids: [elsewhere.id] })

  const { id: task, state, memories } = await offer('Add a discount to the price in a new file')
  expect([state, memories.map(({ id }) => id)]).toEqual(['awaiting_memory_confirmation', [ids[0]]])
  await expect(invoke('gate_verify', { task })).rejects.toThrow('memory_confirm')
  await expect(invoke('memory_confirm', { task, accept: [ids[1]] })).rejects.toThrow('was not offered')
  expect((await invoke('memory_confirm', { task, accept: [ids[0]] })).state).toBe('ready')
  expect((await offer('Add logging to the mailer')).state).toBe('ready')
})

test('a memory fades after three rejections, until it is kept again', async () => {
  const { invoke, project, ids, offer } = await remembering('Prices are stored in cents.')
  for (let round = 0; round < 3; round++)
    await invoke('memory_confirm', { task: (await offer('Round the prices')).id, reject: ids })
  expect((await offer('Round the prices')).memories).toEqual([])
  expect((await invoke('memory_report', { project })).memories).toMatchObject([{ status: 'faded', rejected: 3 }])
  await invoke('memory_keep', { ids })
  expect((await offer('Round the prices')).memories).toHaveLength(1)
})

test('a verified task proposes its outcome', async () => {
  const { invoke, project, approved } = gated({ 'greeting.txt': 'hello' })
  await invoke('gate_verify', { task: await approved('Say hello.', 'Change the greeting') })
  expect(await invoke('memory_report', { project })).toMatchObject({
    memories: [{ kind: 'outcome', status: 'proposed', text: expect.stringMatching(/Change the greeting.*Say hello/) }],
    tasks: { verified: 1 },
  })
})

test('an agent proposes, and only the person keeps or forgets', async () => {
  const { project, env } = gated()
  const alone = await mcp({ env, cwd: project })
  await alone.call('memory_propose', { kind: 'preference', text: 'Use tabs in Go.' })
  expect(await alone.call('memory_keep', { ids: [1] })).toMatchObject({ isError: true })
  expect((await cli(['memory', 'keep', '1'], { env })).status).toBe(1)
  expect((await alone.call('memory_report')).text).toContain('proposed preference: Use tabs in Go.')

  const answer = vi.fn(() => true)
  const { call } = await mcp({ env, cwd: project, answer })
  expect((await call('memory_keep', { ids: [1] })).text).toContain('kept preference')
  expect(answer.mock.calls[0][0]).toContain('Use tabs in Go.')
  expect(JSON.parse((await cli(['memory', 'list', '--jsonl'], { env })).stdout)).toMatchObject({ status: 'kept' })
  expect(await alone.call('memory_forget', { ids: [1] })).toMatchObject({ isError: true })
  await call('memory_forget', { ids: [1] })
  expect((await call('memory_report')).text).toBe('Nothing is remembered yet.')
})
