import { GuardError } from '../../core/errors.ts'
import { isSecretKey } from '../../platform/secrets.ts'
import type { Macro, Step } from '../format.ts'
import { needsOf, outlineOf } from '../outline.ts'
import { conceal, markFor, markForm } from '../record/conceal.ts'
import type { RecordedCall } from '../record/recordings.ts'
import { isMedia } from '../reply.ts'
import { writeReference } from '../values/syntax.ts'
import { withoutLastSeparator } from './inputs.ts'
import { leftovers } from './leftovers.ts'
import { type LinkedCall, Linker } from './link.ts'
import { foldLoops, type Loop } from './loops.ts'
import { leavesOf, sourcesIn, valueIn } from './source.ts'
import { likelyInputs, whatVaries } from './vary.ts'
import { StepWriter } from './write.ts'

interface Recorded {
  id: string
  name: string
  calls: RecordedCall[]
}

export interface Wishes extends Pick<Macro, 'name' | 'description' | 'tags' | 'mode'> {
  id?: string
  inputs?: Record<string, unknown>
  /** The numbers of the calls to keep. */
  steps?: number[]
  maxParallel?: number
  /** The numbers of the calls in each phase. */
  phases?: number[][]
}

function chosenCalls({ name, calls }: Recorded, steps?: number[]): RecordedCall[] {
  const stray = steps?.find((n) => !calls.some((call) => call.n === n))
  if (stray !== undefined)
    throw new GuardError(`The recording "${name}" has calls 1 to ${calls.length}, and no ${stray}.`)
  const chosen = calls.filter(({ n, error }) => error === undefined && (steps?.includes(n) ?? true))
  if (chosen.length === 0) throw new GuardError(`The recording "${name}" holds no call that succeeded.`)
  return chosen
}

function chainOf(calls: RecordedCall[], given: Record<string, unknown>, literal?: Set<string>) {
  const linker = new Linker(given, literal)
  const linked = calls.map((call) => linker.link(call))
  return { linked, inputs: linker.inputs, ...foldLoops(linked, linker.inputs) }
}

/** The recording holds marks where the secrets were, so a secret that names an input is looked for as its mark. */
function asRecorded(inputs: Record<string, unknown>, { id, calls }: Recorded): Record<string, unknown> {
  const recorded = calls.flatMap(({ args }) => leavesOf(args).map(({ leaf }) => String(leaf)))
  const entries = Object.entries(inputs).map(([name, value]) => {
    const mark = markFor(String(value), id)
    const isMarked = recorded.some((text) => text.includes(mark))
    return [name, isMarked ? mark : withoutLastSeparator(conceal(value, id), recorded)]
  })
  return Object.fromEntries(entries)
}

function declare(name: string, value: unknown): NonNullable<Macro['inputs']>[string] {
  const type = value === null ? undefined : Array.isArray(value) ? 'array' : typeof value
  if (isSecretKey(name) || JSON.stringify(value).match(markForm)) return { type, writeOnly: true }
  // No default: a forgotten input must not replay the chain on the recorded folder or customer.
  return {
    type,
    ...(type === 'array' && { items: {} }),
    ...(JSON.stringify(value).length < 100 && { examples: [value] }),
  }
}

const callsOf = (item: LinkedCall | Loop) =>
  ('rounds' in item ? (item.rounds[item.model] ?? []) : [item]).map(({ call }) => call)

/** Reads may pass each other. A write waits for all before it, and all after it wait for the write. */
function keepWritesInOrder(steps: { step: Step; reads: boolean }[]): boolean {
  const needs = needsOf(outlineOf({ steps: steps.map(({ step }) => step) }))
  const before = new Map<Step, Set<Step>>()
  let lastWrite: Step[] = []
  let sinceWrite: Step[] = []
  let sideBySide = false
  for (const [at, { step, reads }] of steps.entries()) {
    const earlier = new Set<Step>()
    const waitFor = (other: Step) => {
      for (const each of [other, ...(before.get(other) ?? [])]) earlier.add(each)
    }
    for (const need of needs.get(step) ?? []) waitFor(need)
    for (const other of [...lastWrite, ...(reads ? [] : sinceWrite)].reverse()) {
      if (!earlier.has(other)) step.depends_on = [other.id, ...(step.depends_on ?? [])]
      waitFor(other)
    }
    before.set(step, earlier)
    sideBySide ||= earlier.size < at
    lastWrite = reads ? lastWrite : [step]
    sinceWrite = reads ? [...sinceWrite, step] : []
  }
  return sideBySide
}

/** A tool that wraps its text in structured content has said no more than the text. */
function bestPart(call: RecordedCall): string {
  const [text, outputs] = [valueIn(call, ['text']), valueIn(call, ['outputs'])]
  if (call.result?.content?.some(isMedia)) return 'content'
  const values = Object.values(outputs ?? {})
  return typeof outputs === 'string' || (values.length === 1 && values[0] === text) ? 'text' : 'outputs'
}

/** A write whose answer repeats what it was given and holds no number, such as an id, has nothing to tell. */
function onlyConfirms(call: RecordedCall): boolean {
  const text = String(valueIn(call, ['text']))
  const rest = leavesOf(call.args).reduce((left, { leaf }) => left.replaceAll(String(leaf), ''), text)
  return !call.readOnly && bestPart(call) === 'text' && /^[\p{L} .,:]{0,40}$/u.test(rest)
}

export function infer(recording: Recorded, wishes: Wishes, second?: Recorded) {
  const calls = chosenCalls(recording, wishes.steps)
  const given = asRecorded(wishes.inputs ?? {}, recording)
  const varying =
    second && whatVaries(chainOf(calls, {}).folded, chainOf(chosenCalls(second, wishes.steps), {}).folded, given)
  const { linked, folded, rounds, inputs } = chainOf(calls, varying?.inputs ?? given, varying?.literal)
  const sources = linked.flatMap(({ args }) => sourcesIn(args))
  const isUsed = (name: string) => sources.some(({ call, path }) => !call && path[0] === name)
  const unused = Object.keys(given).find((name) => !isUsed(name))
  if (unused)
    throw new GuardError(
      `No recorded argument holds the value given for the input ${unused}. Give it as it was recorded.`,
    )

  const title = [wishes.id, wishes.name, wishes.description, recording.name].join(' ')
  const writer = new StepWriter(inputs, rounds, { title, anyKind: varying?.anyKind })
  const written = folded.map((item) => ({
    item,
    steps: writer.write(item),
    reads: callsOf(item).every((call) => call.readOnly),
  }))
  const sideBySide = keepWritesInOrder(
    written.flatMap(({ steps, reads }) => steps.map((step) => ({ step, reads: reads || step !== steps.at(-1) }))),
  )

  // The last result, any media, and what was read for no later call to use, since it was read for the caller.
  const read = new Set(sources.map(({ call }) => call))
  const isWanted = (call: RecordedCall) => (call.readOnly && !read.has(call)) || bestPart(call) === 'content'
  const outputs: Record<string, unknown> = {}
  for (const { item, steps, reads } of written) {
    const step = steps.at(-1) as Step
    if ('rounds' in item && reads && wishes.mode !== 'sequential') step.parallel = 4
    for (const [offset, call] of callsOf(item).entries()) {
      if (!isWanted(call) && call !== callsOf(folded.at(-1) ?? item).at(-1)) continue
      if ('rounds' in item && onlyConfirms(call)) {
        outputs[`${writer.ids.get(call)}_count`] = `{{ steps.${step.id}.outputs | length }}`
        continue
      }
      const rest = 'rounds' in item ? `[*].${writer.collect(item, offset, bestPart(call))}` : ''
      outputs[writer.ids.get(call) ?? step.id] =
        writeReference(['steps', step.id, rest ? 'outputs' : bestPart(call)]) + rest
    }
  }

  const inPhase = (numbers: number[]) =>
    written.flatMap(({ item, steps }) =>
      callsOf(item).some(({ n }) => numbers.includes(n)) ? steps.map(({ id }) => id) : [],
    )
  const used = Object.entries(inputs).filter(([name]) => isUsed(name))
  const macro: Macro = {
    name: wishes.name,
    description: wishes.description ?? `${recording.name}: ${[...new Set(writer.ids.values())].slice(0, 6).join(', ')}`,
    tags: wishes.tags,
    inputs: used.length > 0 ? Object.fromEntries(used.map(([name, value]) => [name, declare(name, value)])) : undefined,
    mode: wishes.mode ?? (wishes.phases ? 'phased' : sideBySide ? 'full_parallel' : undefined),
    max_parallel: wishes.maxParallel,
    phases: wishes.phases?.map(inPhase),
    steps: written.flatMap(({ steps }) => steps),
    outputs,
  }
  return {
    macro: JSON.parse(JSON.stringify(macro)) as Macro,
    guesses: [...leftovers(linked, inputs, writer.ids), ...writer.guesses],
    proposals: likelyInputs(folded, inputs),
    dropped: recording.calls
      .filter(({ n, error }) => error !== undefined && (wishes.steps?.includes(n) ?? true))
      .map(({ n }) => n),
  }
}
