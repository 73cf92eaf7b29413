import { expect, test } from 'vitest'
import { macroApp, read } from '../../../test/macros.ts'
import { realN8n } from '../../../test/n8n.ts'
import { networkServer } from '../../../test/upstreams.ts'

const n8n = await realN8n()

const echo = (id, message) => ({ id, tool: 'all__echo', args: { message } })

test('a step calls a deployed webhook workflow', async () => {
  const { invoke, run } = macroApp(n8n.options)
  const workflow = n8n.draft({
    Hook: n8n.hook(),
    Double: { set: { assignments: { 'n (number)': '{{ $json.body.n * 2 }}' } } },
  })
  const { workflowId } = await invoke('workflow_deploy', { workflow, activate: true })
  const call = (id, n) => ({ id, tool: 'workflow_call', args: { id: workflowId, body: { n } } })
  const macro = {
    steps: [call('once', 21), call('twice', '@once.outputs.body.n')],
    outputs: { n: '@twice.outputs.body.n' },
  }
  expect((await run(macro)).outputs).toEqual({ n: 84 })
  await invoke('workflow_deactivate', { id: workflowId })
  expect((await run(macro)).error).toMatch(/^once: .* is not active/)
})

test('an exported macro is a valid workflow, and gives in n8n what it gives here', async () => {
  const { url } = await networkServer('everything', 'http')
  const { invoke, run } = macroApp(n8n.options, { all: { url } })
  const input = {
    city: 'Chicago',
    rows: [
      { n: 2, kind: 'a' },
      { n: 0, kind: 'a' },
      { n: 9, kind: 'b' },
    ],
    note: '{{ $env }} }} "\\',
  }
  const sum = { id: 'sum', tool: 'all__get-sum', args: { a: '$loop.item', b: '@weather.outputs.temperature' } }
  const macro = {
    name: n8n.unique(),
    inputs: { city: {}, rows: {}, note: {}, limit: { default: 2 } },
    steps: [
      { id: 'weather', tool: 'all__get-structured-content', args: { location: '$inputs.city' } },
      {
        id: 'rows',
        for: "$inputs.rows[?@.kind == 'a']",
        steps: [
          {
            id: 'cells',
            range: { to: '$loop.item.n' },
            steps: [sum],
            collect: "{{ steps.sum.text | pick('* is {*}.') | number }}",
          },
        ],
      },
      {
        id: 'count',
        while: 'loop.index < inputs.limit and not inputs.rows[1].n',
        steps: [echo('tick', 'Tick {{ loop.index + 1 }}')],
      },
      {
        id: 'choice',
        if: 'steps.rows.outputs | length > 5',
        steps: [echo('many', 'Many')],
        else: [echo('few', 'Few: {{ inputs.note }}')],
      },
    ],
    outputs: {
      rows: '@rows.outputs',
      ticks: '@count.outputs',
      choice: '@choice.outputs',
      many: '@many.text',
      kinds: '$inputs.rows[*].kind',
    },
  }
  const { outputs } = await run(macro, input)
  expect(outputs).toMatchObject({ rows: [[36, 37], []], ticks: ['Echo: Tick 1', 'Echo: Tick 2'], many: null })

  const { workflow } = await invoke('macro_export', { id: 'main', n8n: true, schedule: '0 9 * * 1', input })
  expect(
    (await invoke('workflow_validate', { workflow })).issues.filter(({ severity }) => severity !== 'info'),
  ).toEqual([])
  const { workflowId, active } = await invoke('workflow_deploy', { workflow, activate: true })
  expect(active).toBe(true)
  await invoke('workflow_deactivate', { id: workflowId })

  // A webhook in place of the schedule, so that the test need not wait for Monday.
  const path = n8n.unique()
  Object.assign(workflow.nodes[0], {
    type: 'n8n-nodes-base.webhook',
    typeVersion: 2,
    parameters: { httpMethod: 'POST', path, responseMode: 'lastNode' },
  })
  const hooked = await invoke('workflow_deploy', { workflow: { ...workflow, name: n8n.unique() }, activate: true })
  expect(await invoke('workflow_call', { id: hooked.workflowId })).toEqual({ status: 200, body: outputs })
})

test("an export names the step that cannot be carried over, and holds no header's value", async () => {
  const { url } = await networkServer('everything', 'http')
  const { invoke, put } = macroApp({}, { all: { url, headers: { Authorization: 'Bearer open-sesame-1234' } } })
  const exported = (steps, inputs = {}) => {
    put('main', { inputs, steps })
    return invoke('macro_export', { id: 'main' })
  }
  await expect(exported([echo('a', 'x'), read('local')])).rejects.toThrow(/step local cannot.*over stdio/)
  await expect(exported([{ id: 'own', tool: 'macro_list' }])).rejects.toThrow(/step own cannot/)
  await expect(exported([echo('odd', '{{ [1] | batch(2) }}')])).rejects.toThrow(/step odd cannot/)
  await expect(exported([echo('key', '$inputs.pin')], { pin: { writeOnly: true } })).rejects.toThrow(
    /step key cannot.*secret/,
  )
  const { workflow, notes } = await exported([echo('a', '$inputs.text')], { text: {} })
  expect(JSON.stringify(workflow)).not.toContain('sesame')
  expect(notes).toEqual([expect.stringContaining('httpBearerAuth'), expect.stringContaining('Fill in text')])
})
