import { expect, onTestFinished } from 'vitest'
import { localCaller } from '../src/core/caller.ts'
import { Runtime } from '../src/core/runtime.ts'
import { rawTool } from '../src/core/tool.ts'
import { macrosCapability } from '../src/macros/index.ts'
import { folder } from './harness.ts'

export const text = (value) => ({ content: [{ type: 'text', text: value }] })
export const structured = (value) => ({ ...text(JSON.stringify(value)), structuredContent: value })

/** Tools that answer from a script, for results that no reference server gives. */
export function scripted() {
  let [answers, made] = [[], []]
  const tool = (name) =>
    rawTool(
      { name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: name === 'read' } },
      { handler: (args) => answers[made.push([name, args]) - 1] ?? text('') },
    )
  const capabilities = [macrosCapability, { toolset: 'macros', operations: ['a', 'b', 'read'].map(tool) }]
  const home = folder()
  const runtime = new Runtime({ capabilities, options: { home }, granted: () => [] })
  onTestFinished(() => runtime.close())
  const invoke = (name, input = {}) => runtime.invoke(name, input, { caller: localCaller('person', 'test') })
  const answer = (results) => {
    ;[answers, made] = [results, []]
  }
  return {
    home,
    invoke,
    async record(calls, name = 'chain') {
      answer(calls.map(([, , result]) => result))
      await invoke('record_start', { name })
      for (const [tool, args] of calls) await invoke(tool, args)
      await invoke('record_stop')
    },
    async replay(results, input = {}) {
      answer(results)
      expect((await invoke('macro_run', { id: 'm', input })).error).toBeUndefined()
      return made
    },
  }
}
