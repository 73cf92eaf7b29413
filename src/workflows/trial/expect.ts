import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../core/values.ts'
import { sampleOf } from '../n8n/sample.ts'
import { diagnosisLines } from '../n8n/shapes.ts'
import { didYouMean } from '../rules/suggest.ts'
import type { Case } from './cases.ts'
import type { Observed, Step } from './observe.ts'

/** An object may hold more fields than are expected, at any depth. A list may not hold more entries. */
function holds(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((each, at) => holds(actual[at], each))
    )
  }
  if (!isRecord(expected)) return actual === expected
  return isRecord(actual) && Object.entries(expected).every(([key, each]) => holds(actual[key], each))
}

const show = (value: unknown) => JSON.stringify(sampleOf(value, 1500)) ?? 'nothing'

const differs = (what: string, expected: unknown, actual: unknown) =>
  `${what}: expected ${show(expected)}, got ${show(actual)}`

/** Each way in which a trial fell short of a case. `names` are the workflow's nodes. */
export function shortfalls(expect: Case['expect'], { error, response, steps }: Observed, names: string[]): string[] {
  const ofNodes = (what: 'items' | 'sent', read: (step: Step) => unknown[]) =>
    Object.entries(expect[what] ?? {}).flatMap(([name, expected]) => {
      if (!names.includes(name)) return `${what}: there is no node "${name}".${didYouMean(name, names)}`
      const all = steps.filter(({ node }) => node === name).flatMap(read)
      const actual = typeof expected === 'number' ? all.length : all
      return holds(actual, expected) ? [] : differs(`${what} of "${name}"`, expected, actual)
    })
  const failures = [
    error && expect.error === undefined && diagnosisLines(error).join('\n'),
    expect.error !== undefined &&
      !error?.message.includes(expect.error) &&
      differs('error', expect.error, error?.message),
    expect.status !== undefined &&
      expect.status !== response?.status &&
      differs('status', expect.status, response?.status),
    expect.body !== undefined &&
      !isDeepStrictEqual(expect.body, response?.body) &&
      differs('body', expect.body, response?.body),
    ...ofNodes('items', ({ items }) => items.map(({ json }) => json)),
    ...ofNodes('sent', ({ sent }) => sent),
  ]
  return failures.filter((failure) => typeof failure === 'string')
}
