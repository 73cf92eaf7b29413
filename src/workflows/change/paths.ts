import { FlowjigError } from '../../core/errors.ts'
import { typedName } from '../draft/forms/assignments.ts'
import type { Path } from '../draft/spots.ts'
import { isFields, Literal, pickFields } from '../draft/values.ts'

/** `rules[0].outputKey`, with `["a.b"]` for a key that holds a dot. */
export const parsePath = (text: string): Path =>
  [...text.matchAll(/\[(\d+)\]|\[(["'])(.*?)\2\]|[^.[\]]+/g)].map(([key, index, , quoted]) =>
    index ? Number(index) : (quoted ?? key),
  )

export const pathText = (path: Path): string =>
  path
    .map((step, index) =>
      typeof step === 'number' ? `[${step}]` : /[.[\]]/.test(step) ? `["${step}"]` : index ? `.${step}` : step,
    )
    .join('')

/** A field of a Set node goes by its name, whatever type is written after it. */
const keyIn = (fields: object, step: string | number) =>
  Object.keys(fields).find((key) => key === String(step)) ??
  Object.keys(fields).find((key) => typedName(key).name === typedName(String(step)).name)

/** How many of a path's steps exist in a value. */
export function reach(value: unknown, [step, ...rest]: Path): number {
  if (step === undefined || !(isFields(value) || Array.isArray(value))) return 0
  const key = keyIn(value, step)
  return key === undefined ? 0 : 1 + reach(Object(value)[key], rest)
}

/** A copy with the value at a path set, or removed for null. A list grows by one at its end. */
export function setAt(tagged: unknown, [step, ...rest]: Path, value: unknown, whole: string): unknown {
  if (step === undefined) return value
  if (tagged instanceof Literal) return new Literal(setAt(tagged.value, [step, ...rest], value, whole))
  const removes = value === null && rest.length === 0
  const isIndex = typeof step === 'number' || (Array.isArray(tagged) && /^\d+$/.test(step))
  if (isIndex) {
    // A draft writes a list of one as its item.
    const list = Array.isArray(tagged) ? tagged : tagged === undefined ? [] : [tagged]
    const index = Number(step)
    if (index > list.length) throw new FlowjigError('invalid', `${whole} is past the end of a list of ${list.length}.`)
    return list.toSpliced(index, 1, ...(removes ? [] : [setAt(list[index], rest, value, whole)]))
  }
  if (tagged !== undefined && tagged !== null && !isFields(tagged)) {
    throw new FlowjigError(
      'invalid',
      `${whole} reaches into ${Array.isArray(tagged) ? 'a list with no index' : 'a plain value'}. Set that as a whole.`,
    )
  }
  const fields = tagged ?? {}
  const key = keyIn(fields, step)
  if (removes) return pickFields(fields, (_, each) => each !== key)
  const entry = [
    typedName(step).type ? step : (key ?? step),
    setAt(key === undefined ? undefined : fields[key], rest, value, whole),
  ]
  const entries = Object.entries(fields).map((each) => (each[0] === key ? entry : each))
  return Object.fromEntries(key === undefined ? [...entries, entry] : entries)
}
