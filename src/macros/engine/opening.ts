import { z } from 'zod'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import { isRecord } from '../../core/values.ts'
import { conditionsOf, inputParserOf, type Macro, type Step } from '../format.ts'
import { perObject } from '../memo.ts'
import { inTime, withinSize } from '../values/limits.ts'
import type { Place } from './interpreter.ts'
import type { Reader } from './reader.ts'
import type { Entry, Macros } from './run.ts'

const maxDepth = 16

export const iterationLimit = (step: Step): number => step.max_iterations ?? ('while' in step ? 1000 : 100_000)

const parserOf = perObject(inputParserOf)

/** The inputs with their defaults filled in. */
export function readInputs(id: string, macro: Macro, given: unknown): Record<string, unknown> {
  const error = ({ input }: { input?: unknown }) => (input === undefined ? 'Required' : undefined)
  // A schema's `pattern` is a regular expression.
  const parsed = inTime(() => parserOf(macro).safeParse(given, { error }))
  if (parsed.success) return parsed.data as Record<string, unknown>
  const known = Object.keys(macro.inputs ?? {}).join(', ') || 'nothing'
  throw new GuardError(`Wrong input for the macro ${id}, which takes ${known}:\n${z.prettifyError(parsed.error)}`)
}

/** A template may write a list or a map as JSON text. */
function shaped<T>(value: unknown, is: (value: unknown) => value is T, fault: string): T {
  const read = typeof value === 'string' && /^\s*[[{]/.test(value) ? JSON.parse(value) : value
  if (is(read)) return read
  throw new FlowjigError('failed', `${fault}, not ${JSON.stringify(read)?.slice(0, 60)}.`)
}

export const argumentsOf = async (step: Step, place: Place, reader: Reader): Promise<Record<string, unknown>> =>
  shaped(await reader.resolve(step.args ?? {}, place), isRecord, '"args" must be a map')

const rangeSchema = z.object({
  from: z.int().default(0),
  to: z.int(),
  step: z
    .int()
    .refine((step) => step !== 0)
    .default(1),
})

async function iterationsOf(step: Step, place: Place, reader: Reader): Promise<{ n: number; args: unknown }> {
  if ('for' in step) {
    const list = shaped(await reader.resolve(step.for, place), Array.isArray, '"for" needs a list')
    return { n: list.length, args: list }
  }
  const range = rangeSchema.safeParse(await reader.resolve(step.range, place)).data
  if (!range) throw new FlowjigError('failed', '"range" needs whole numbers, and a step that is not 0.')
  return { n: Math.max(0, Math.ceil((range.to - range.from) / range.step)), args: range }
}

/** What a step that holds others settles before they run: its branch, its iterations or its macro's inputs. */
export async function openingOf(
  step: Step,
  place: Place,
  reader: Reader,
  macros: Macros,
): Promise<Pick<Entry, 'args'> & { n: number }> {
  if (step.macro) {
    if (place.via.length + 1 >= maxDepth) throw new FlowjigError('limit', `Macros nest over ${maxDepth} deep here.`)
    return {
      n: 0,
      args: readInputs(step.macro, macros[step.macro] as Macro, withinSize(await argumentsOf(step, place, reader))),
    }
  }
  const limit = iterationLimit(step)
  // One more, in which the condition must no longer hold.
  if ('while' in step) return { n: limit + 1 }
  if ('for' in step || 'range' in step) {
    const iterations = await iterationsOf(step, place, reader)
    if (iterations.n <= limit) return iterations
    throw new FlowjigError('limit', `It needs ${iterations.n} iterations, and max_iterations is ${limit}.`)
  }
  const conditions = conditionsOf(step)
  for (const [n, condition] of conditions.entries()) if (await reader.holds(condition, place)) return { n }
  return { n: conditions.length }
}
