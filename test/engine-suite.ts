import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { read, write } from './macros.ts'

export const soon = (check) => vi.waitFor(check, { timeout: 45_000, interval: 20 })

const mostAtOnce = (events) => {
  let [active, most] = [0, 0]
  for (const event of events) {
    active += event.startsWith('start') ? 1 : -1
    most = Math.max(most, active)
  }
  return most
}

const graphs = fc
  .array(
    fc.record({
      needs: fc.uniqueArray(fc.nat(20), { maxLength: 3 }),
      ms: fc.nat(3),
      fate: fc.constantFrom('ok', 'ok', 'ok', 'ok', 'continue', 'skip_dependents'),
      place: fc.nat(),
    }),
    { minLength: 1, maxLength: 9 },
  )
  .map((nodes) =>
    nodes.map((node, at) => ({ ...node, id: `n${at}`, needs: at ? node.needs.map((n) => `n${n % at}`) : [] })),
  )

/** What a graph comes to, worked out with no engine. */
function referenceFor(nodes) {
  const [values, blocked] = [{}, new Set()]
  for (const { id, needs, fate } of nodes) {
    const skipped = needs.some((need) => blocked.has(need))
    if (skipped || fate === 'skip_dependents') blocked.add(id)
    values[id] = skipped || fate !== 'ok' ? null : `${id}(${needs.map((need) => values[need] ?? '-')})`
  }
  return values
}

/** What every back end must do. `start` gives a `macroApp`; `graphRuns` is how many random graphs to try. */
export function engineSuite(start, graphRuns) {
  test('passes values by reference, JSONPath and Jinja, and returns only the declared outputs', async () => {
    const { run } = await start()
    const rows = [{ n: 1 }, { n: 5, name: 'five' }]
    const macro = {
      inputs: { who: { type: 'string' }, times: { type: 'integer', default: 2 }, extra: { optional: true } },
      steps: [
        read('rows', { value: rows }),
        read('next', {
          value: { big: '@rows.outputs.value[?@.n > 2].name', extra: '$inputs.extra', raw: { $literal: '{{ x }}' } },
        }),
      ],
      outputs: {
        got: '@next.outputs.value',
        sum: "{{ (steps.rows.outputs.value | map(attribute='n') | sum) * inputs.times }}",
        text: 'Dear {{ inputs.who }}, {{ steps.rows.outputs.value[-1].n }}',
      },
    }
    expect(await run(macro, { who: '{{ 7 * 7 }}' })).toEqual({
      runId: expect.any(String),
      status: 'success',
      outputs: { got: { big: ['five'], raw: '{{ x }}' }, sum: 12, text: 'Dear {{ 7 * 7 }}, 5' },
    })
  })

  test('the three modes give one result on random graphs, and keep to the dependencies', async () => {
    const { run, events, clear } = await start()
    const property = fc.asyncProperty(graphs, fc.integer({ min: 1, max: 4 }), async (nodes, max_parallel) => {
      const steps = nodes
        .toSorted((a, b) => a.place - b.place)
        .map(({ id, needs, ms, fate }) => {
          const parts = needs.map(
            (need) => `{{ steps.${need}.outputs.value if steps.${need}.status == 'success' else '-' }}`,
          )
          const failing = fate === 'ok' ? {} : { on_error: fate }
          return read(id, { ms, value: `${id}(${parts})`, failures: fate === 'ok' ? 0 : 9 }, failing)
        })
      const outputs = Object.fromEntries(nodes.map(({ id }) => [id, `@${id}.outputs.value`]))
      const expected = referenceFor(nodes)
      for (const mode of ['sequential', 'phased', 'full_parallel']) {
        clear()
        const reply = await run({ mode, max_parallel, steps, outputs })
        expect(reply.outputs).toEqual(expected)
        expect(reply.status).toBe(Object.values(expected).includes(null) ? 'partial_failure' : 'success')
        const log = events()
        expect(new Set(log).size).toBe(log.length)
        expect(mostAtOnce(log)).toBeLessThanOrEqual(mode === 'sequential' ? 1 : max_parallel)
        for (const { id, needs } of nodes.filter(({ id }) => log.includes(`start ${id}`))) {
          for (const need of needs) expect(log.indexOf(`end ${need}`)).toBeLessThan(log.indexOf(`start ${id}`))
        }
      }
    })
    await fc.assert(property, { numRuns: graphRuns })
  }, 180_000)

  test('a phase runs side by side, and ends before the next starts', async () => {
    const { run, events } = await start()
    const steps = [read('c'), read('a', { ms: 1500 }), read('b', { ms: 1500 })]
    await run({ mode: 'phased', phases: [['a', 'b'], ['c']], steps })
    expect(events().map((event) => event.replace(/ [ab]/, ''))).toEqual([
      'start',
      'start',
      'end',
      'end',
      'start c',
      'end c',
    ])
  })

  test('takes one branch of an if and of a switch', async () => {
    const { run, calls } = await start()
    const macro = {
      inputs: { n: {} },
      steps: [
        { id: 'size', if: 'inputs.n > 3', steps: [read('big')], else: [read('small')] },
        {
          id: 'sign',
          switch: [
            { when: '{{ inputs.n < 0 }}', steps: [read('minus')] },
            { when: '$inputs.n', steps: [read('plus')] },
          ],
          else: [read('zero')],
        },
      ],
      outputs: { size: '@size.outputs.value', big: '@big.outputs.value' },
    }
    expect((await run(macro, { n: 5 })).outputs).toEqual({ size: 'big', big: 'big' })
    expect((await run(macro, { n: 0 })).outputs).toEqual({ size: 'small', big: null })
    expect(calls()).toEqual(['big', 'plus', 'small', 'zero'])
  })

  test('nests for, range and while loops', async () => {
    const { run } = await start()
    const cell = read('cell', { value: '{{ loop.row.name }}{{ loop.item }}' })
    const macro = {
      steps: [
        {
          id: 'rows',
          for: [
            { name: 'a', n: 4 },
            { name: 'b', n: 1 },
            { name: 'c', n: 0 },
          ],
          as: 'row',
          parallel: 2,
          steps: [
            {
              id: 'cells',
              range: { from: '$loop.item.n', to: 0, step: -2 },
              steps: [cell],
              collect: '@cell.outputs.value',
            },
          ],
        },
        {
          id: 'pages',
          while: 'loop.index == 0 or loop.previous.value < 4',
          steps: [read('page', { value: '{{ loop.previous.value * 2 if loop.index else 1 }}' })],
        },
      ],
      outputs: { rows: '@rows.outputs', pages: '@pages.outputs[*].value' },
    }
    expect((await run(macro)).outputs).toEqual({ rows: [['a4', 'a2'], ['b1'], []], pages: [1, 2, 4] })
  })

  test("reaching a loop's limit is an error", async () => {
    const { run, calls } = await start()
    const endless = await run({ steps: [{ id: 'w', while: true, max_iterations: 3, steps: [read('a')] }] })
    expect(endless).toMatchObject({ status: 'failed', error: expect.stringContaining('max_iterations (3)') })
    const long = await run({ steps: [{ id: 'f', for: [1, 2, 3], max_iterations: 2, steps: [read('b')] }] })
    expect(long.error).toBe('f: It needs 3 iterations, and max_iterations is 2.')
    expect(calls()).toEqual(['a', 'a', 'a'])
  })

  test('runs macros inside macros, up to the recursion limit', async () => {
    const { run, put } = await start()
    put('factorial', {
      inputs: { n: { type: 'integer' } },
      steps: [
        {
          id: 'more',
          if: 'inputs.n != 1',
          steps: [{ id: 'rest', macro: 'factorial', args: { n: '{{ inputs.n - 1 }}' } }],
        },
      ],
      outputs: { value: '{{ inputs.n * steps.rest.outputs.value if inputs.n != 1 else 1 }}' },
    })
    const macro = {
      inputs: { n: {} },
      steps: [{ id: 'f', macro: 'factorial', args: { n: '$inputs.n' } }],
      outputs: { value: '@f.outputs.value' },
    }
    expect((await run(macro, { n: 4 })).outputs).toEqual({ value: 24 })
    expect((await run(macro, { n: 0 })).error).toMatch(/nest over 16 deep/)
  })

  test('isError is a failure that stops the run, and a resumption takes up that step', async () => {
    const { run, calls, invoke } = await start()
    const each = { id: 'each', for: ['x', 'y'], steps: [write('b', { id: '$loop.item', failures: '$loop.index' })] }
    const failed = await run({
      steps: [write('a'), each, write('c', { value: '@a.outputs.value' })],
      outputs: { c: '@c.outputs.value' },
    })
    expect(failed).toMatchObject({ status: 'failed', error: 'each[1]/b: y broke', outputs: {} })
    expect(await invoke('run_resume', { id: failed.runId })).toMatchObject({ status: 'success', outputs: { c: 'a' } })
    expect(calls()).toEqual(['a', 'x', 'y', 'y', 'c'])
    await expect(invoke('run_resume', { id: failed.runId })).rejects.toThrow('nothing to resume')
  })

  test('retries with back-off, and gives up', async () => {
    const { run, calls, invoke } = await start()
    const retry = { max_retries: 2, backoff_ms: 60, backoff_multiplier: 3 }
    const { runId, status } = await run({ steps: [read('a', { failures: 2 }, { retry })] })
    expect(status).toBe('success')
    const trace = await invoke('run_trace', { id: runId })
    expect(trace.steps).toMatchObject([{ key: 'a', attempts: 3 }])
    expect(trace.run.ms).toBeGreaterThanOrEqual(235)
    expect((await run({ steps: [read('b', { failures: 3 }, { retry, on_error: 'retry' })] })).error).toBe('b: b broke')
    expect(calls()).toEqual(['a', 'a', 'a', 'b', 'b', 'b'])
  })

  test('a write that timed out is repeated only if a person says so', async () => {
    const { run, calls, invoke } = await start()
    await run({ steps: [read('warm')] })
    const { runId: id, error } = await run({ steps: [write('slow', { ms: 60_000 }, { timeout_ms: 500 }), write('b')] })
    expect(error).toBe('slow: It timed out after 500 ms.')
    expect(await invoke('run_resume', { id })).toMatchObject({
      status: 'waiting',
      error: expect.stringContaining('--interrupted'),
    })
    await expect(invoke('run_resume', { id, interrupted: 'repeat' }, { kind: 'agent' })).rejects.toThrow(
      'A person must approve',
    )
    expect((await invoke('run_resume', { id, interrupted: 'skip' })).status).toBe('success')
    expect(calls()).toEqual(['warm', 'slow', 'b'])
  })

  test('a skipped call has no result, and nothing is written in its place', async () => {
    const { run, calls, invoke } = await start()
    await run({ steps: [read('warm')] })
    const slow = write('slow', { ms: 60_000 }, { timeout_ms: 500 })
    const skipping = async (macro) => invoke('run_resume', { id: (await run(macro)).runId, interrupted: 'skip' })
    expect((await skipping({ steps: [slow, write('b', { value: '@slow.text' })] })).error).toContain(
      'b: It needs the result of slow',
    )
    expect(calls()).not.toContain('b')
    expect((await skipping({ steps: [slow], outputs: { text: '@slow.text' } })).outputs).toEqual({ text: null })
  })

  test('a run that is not waited for can be listed, traced and cancelled', async () => {
    const { run, calls, invoke } = await start()
    const { runId: id, status } = await run(
      { steps: [read('a'), read('slow', { ms: 60_000 }), read('never')] },
      {},
      { wait: false },
    )
    expect(status).toBe('running')
    await soon(() => expect(calls()).toContain('slow'))
    expect(await invoke('run_status', { id })).toMatchObject({ status: 'running', steps: 2, latest: 'slow' })
    expect((await invoke('run_list', { status: 'running' })).runs).toMatchObject([{ runId: id, macro: 'main' }])
    expect((await invoke('run_trace', { id })).steps).toMatchObject([
      { key: 'a', status: 'success', result: { structuredContent: { value: 'a' } } },
      { key: 'slow', status: 'running', args: { ms: 60_000 } },
    ])
    await expect(invoke('run_resume', { id })).rejects.toThrow('still running')
    await invoke('run_cancel', { id })
    await soon(async () => expect((await invoke('run_status', { id })).status).toBe('cancelled'))
    expect(calls()).toEqual(['a', 'slow'])
    const outcomes = async () => (await invoke('audit_list', { kind: 'run' })).events.map(({ outcome }) => outcome)
    await soon(async () => expect(await outcomes()).toEqual(['cancelled', 'started']))
  })

  test('a dry run calls nothing, and a try only reads', async () => {
    const { run, calls, invoke } = await start()
    const each = { id: 'each', for: '@list.outputs.value', steps: [write('put', { value: '$loop.item' })] }
    const dry = await run(
      { inputs: { names: {} }, steps: [read('list', { value: '$inputs.names' }), each] },
      { names: ['p', 'q'] },
      { dryRun: true },
    )
    expect(dry.steps.filter(({ tool }) => tool)).toMatchObject([
      { key: 'list', status: 'planned', args: { value: ['p', 'q'] } },
      { key: 'each[0]/put', status: 'planned', args: { value: '$loop.item' } },
    ])
    expect(calls()).toEqual([])
    const tried = await invoke('macro_try', { id: 'main', input: { names: ['p', 'q'] } })
    expect(tried.steps.filter(({ status }) => status === 'planned').map(({ args }) => args.value)).toEqual(['p', 'q'])
    expect(calls()).toEqual(['list'])
  })

  test('a result of several megabytes reaches the next step and the caller', async () => {
    const { run, invoke } = await start()
    const steps = [read('big', { bytes: 3_000_000 }), { id: 'size', value: '{{ steps.big.outputs.value | length }}' }]
    const { runId, outputs } = await run({ steps, outputs: { size: '@size.outputs', all: '@big.outputs.value' } })
    expect([outputs.size, outputs.all.length]).toEqual([3_000_000, 3_000_000])
    expect((await invoke('run_trace', { id: runId })).steps[0].clipped).toBe(true)
  })

  test('a secret reaches the tool and the caller, and neither a trace nor the audit trail', async () => {
    const { run, invoke } = await start()
    const macro = {
      inputs: { pin: { type: 'string', writeOnly: true } },
      steps: [read('a', { value: 'pin {{ inputs.pin }}' }), read('b', { value: '@a.outputs.value' })],
      outputs: { b: '@b.outputs.value' },
    }
    const { runId: id, outputs } = await run(macro, { pin: 'open-sesame' })
    expect(outputs).toEqual({ b: 'pin open-sesame' })
    expect(
      JSON.stringify([
        await invoke('run_trace', { id }),
        await invoke('run_status', { id }),
        await invoke('audit_list'),
      ]),
    ).not.toContain('sesame')
  })

  test('a step has the rights of its caller, or of an editor who granted this very macro', async () => {
    const { put, invoke, calls } = await start()
    const runner = { role: 'runner', kind: 'agent' }
    const steps = [read('a'), { id: 'drop', tool: 'macro_delete', args: { id: 'victim' } }]
    put('inner', { steps })
    put('outer', { steps: [{ id: 'in', macro: 'inner' }] })
    put('victim', { steps: [] })
    await expect(invoke('macro_run', { id: 'outer' }, runner)).rejects.toThrow('macro_delete, which a runner may not')
    await expect(invoke('macro_grant', { id: 'outer' }, { kind: 'agent' })).rejects.toThrow('A person must approve')
    expect(calls()).toEqual([])
    await invoke('macro_grant', { id: 'outer' })
    await expect(invoke('macro_run', { id: 'inner' }, runner)).rejects.toThrow('may not')
    expect((await invoke('macro_run', { id: 'outer' }, runner)).status).toBe('success')
    await expect(invoke('macro_get', { id: 'victim' })).rejects.toThrow('There is no macro')
    put('inner', { steps: steps.slice(1) })
    await expect(invoke('macro_run', { id: 'outer' }, runner)).rejects.toThrow('may not')
  })

  test('a macro never does what only a person may, even for a person', async () => {
    const { run } = await start()
    const { error } = await run({ steps: [{ id: 'self', tool: 'macro_grant', args: { id: 'main' } }] })
    expect(error).toMatch(/Only a person may do this, never a macro/)
  })
}
