import type { Context } from '../core/operation.ts'
import { describeStep, type StepView } from './reply.ts'
import { describeIssues, type Issue } from './shapes.ts'

const format = `A macro is YAML:
inputs: {name: <JSON Schema>}   # required, unless it has a default or optional: true
mode: sequential | phased | full_parallel   # with max_parallel
steps:   # each has an id and one of:
  tool + args (timeout_ms, retry: {max_retries, backoff_ms}, idempotent) | macro + args | value
  if + steps + else | switch: [{when, steps}] + else
  for: <list> | range: {from, to, step} | while: <condition>, each with steps (collect, parallel, max_iterations)
  # any step: depends_on, on_error: fail_fast | skip_dependents | continue | retry
outputs: {name: <value>}
A value is a literal, a reference or Jinja. References: $inputs.x, "@step.outputs.x" (also .text, .lines, .json, \
.content, .status, .error), $loop.item, $loop.index, $loop.previous; JSONPath may follow: "@s.outputs.rows[*].id". \
Jinja and conditions read inputs.x, steps.s.outputs.x and loop.item; | pick('id: {*}') takes part of a line.`

const saving = `Save a change with macro_save and the revision from macro_get, or edit the file: it is picked up at once.`

export const creating = (task = 'the task that I describe next'): string => `Make a macro for: ${task}

1. Call record_start with a name.
2. Do the task once, with real values that are distinctive. Take each value from the result that gave it. Where the \
task goes over a list, do it for every element, with at least two.
3. Call record_stop and look over the calls.
4. Call macro_create with an id, a description that says when to use it, and inputs: {name: recordedValue} for each \
value that will differ next time. Leave detours out with steps.
5. Read its guesses and likely inputs, and call macro_create again if one is wrong or wanted.
6. Try it with macro_run and dryRun, then on other inputs.`

export const practices = `${format}

- Declare as outputs only what the caller needs: each one is read by a model on every call.
- Make a secret an input with writeOnly: true, or leave it in the upstream's configuration.
- Give a call that can hang a timeout_ms. Retry only what is safe to repeat.
- Mark a write idempotent: true where a repeat is harmless, so that an interrupted run resumes without asking.
- In the phased and full_parallel modes, order writes with depends_on. Only references order steps by themselves.
- Prefer structured outputs to picking from text, and small macros that call each other to one long one.`

async function lastRun(id: string, statuses: string[], context: Context) {
  const { runs } = (await context.invoke('run_list', { macro: id })) as { runs: Record<string, string>[] }
  const run = runs.find(({ status = '', dryRun }) => statuses.includes(status) && !dryRun)
  if (!run) return undefined
  const { steps } = (await context.invoke('run_trace', { id: run.runId, limit: 1000 })) as { steps: StepView[] }
  return { run, steps }
}

export async function debugging(id: string, file: string, context: Context): Promise<string> {
  const { issues } = (await context.invoke('macro_validate', { id })) as { issues: Issue[] }
  const last = await lastRun(id, ['failed', 'partial_failure', 'waiting', 'interrupted'], context)
  const steps = last?.steps.filter(({ status }) => status !== 'success').slice(0, 20) ?? []
  return [
    `Find why the macro ${id} goes wrong, and say what to change. Mend the first failure: later ones follow from it.`,
    file,
    `Faults found without running it:\n${describeIssues(issues) || 'None.'}`,
    last
      ? `Its last bad run, ${last.run.runId}: ${last.run.error ?? last.run.status}`
      : 'No recent run of it has failed.',
    ...steps.map(describeStep),
    format,
    saving,
  ].join('\n\n')
}

export async function optimizing(id: string, file: string, context: Context): Promise<string> {
  const last = await lastRun(id, ['success'], context)
  const spent = new Map<string, number>()
  for (const { step, tool, ms = 0 } of last?.steps ?? []) if (tool) spent.set(step, (spent.get(step) ?? 0) + ms)
  const slowest = [...spent].sort((a, b) => b[1] - a[1]).slice(0, 10)
  return [
    `Make the macro ${id} faster and cheaper without changing what it does. Look for reads that could run side by \
side, loops that could take parallel or one call for the whole list, calls that a loop repeats unchanged, and outputs \
that nobody needs. Writes keep their order.`,
    file,
    last
      ? `Its last run took ${last.run.ms} ms: ${slowest.map(([step, ms]) => `${step} ${ms} ms`).join(', ')}.`
      : 'Run it once for timings.',
    format,
    saving,
  ].join('\n\n')
}
