export type ValueType = 'string' | 'number' | 'boolean' | 'date' | 'array' | 'object' | 'function'

/** What is known of a value before the workflow runs. Each part is optional: an empty shape says nothing. */
export interface Shape {
  type?: ValueType
  fields?: ReadonlyMap<string, Shape>
  /** `sure`: it has no other fields. `likely`: a schema lists no others, but schemas have gaps. */
  complete?: 'sure' | 'likely'
  element?: Shape
  returns?: Shape
  /** The node whose data this is. What the workflow's author wrote out has none. */
  source?: string
  /** What to call one of n8n's own objects in a message. Data has no label. */
  label?: string
}

export const unknown: Shape = {}
export const text: Shape = { type: 'string' }
export const number: Shape = { type: 'number' }
export const boolean: Shape = { type: 'boolean' }
export const date: Shape = { type: 'date' }

export const listOf = (element: Shape = unknown): Shape => ({ type: 'array', element, source: element.source })
export const functionOf = (returns: Shape = unknown): Shape => ({ type: 'function', returns })

/** An object with exactly these fields. */
export const exactly = (fields: Record<string, Shape> | Map<string, Shape>, rest?: Shape): Shape => ({
  type: 'object',
  fields: fields instanceof Map ? fields : new Map(Object.entries(fields)),
  complete: 'sure',
  ...rest,
})

/** Something unknown that was made from this value. */
export const derived = ({ source }: Shape): Shape => (source === undefined ? unknown : { source })

export const fieldOf = (shape: Shape, key: string): Shape => shape.fields?.get(key) ?? derived(shape)

// Past this a shape is taken as unknown, which keeps a long chain of nodes that each add fields linear in time.
const maxFields = 200

function combine(a: Shape, b: Shape, both: (a: Shape, b: Shape) => Shape): Shape {
  const source = b.source ?? a.source
  const fields = new Map(a.fields)
  for (const [key, shape] of b.fields ?? []) {
    const earlier = fields.get(key)
    fields.set(key, earlier ? both(earlier, shape) : shape)
  }
  if (fields.size > maxFields) return { type: 'object', source }
  const complete = a.complete && b.complete && (a.complete === 'sure' ? b.complete : 'likely')
  return { type: 'object', fields, complete, source }
}

/** A value that may be either. It has the fields of both, as reading any of them is right for some items. */
export function either(a: Shape, b: Shape): Shape {
  if (a === b) return a
  const source = a.source ?? b.source
  if (a.type !== b.type || a.label !== b.label) return derived({ source })
  if (a.type === 'array') return listOf(either(a.element ?? derived(a), b.element ?? derived(b)))
  if (a.type !== 'object') return { type: a.type, source }
  // Where one side may hold any field, a field of the other side may hold anything.
  if (!a.complete || !b.complete) return { type: 'object', source }
  return { ...combine(a, b, either), label: a.label }
}

export const anyOf = (shapes: Shape[]): Shape => (shapes.length > 0 ? shapes.reduce(either) : unknown)

/** `{ ...under, ...over }`. */
export const overlaid = (under: Shape, over: Shape): Shape =>
  over.complete
    ? combine(under, over, (_, later) => later)
    : { ...over, type: 'object', source: over.source ?? under.source }

/** The keys of a path such as `a.b[0]['c d']`. */
export function keysOf(path: string): string[] {
  const keys = Array.from(path.matchAll(/\[(['"])(.*?)\1\]|[^.[\]]+/g), ([whole, , quoted]) => quoted ?? whole)
  return keys.length > 0 ? keys : [path]
}

/** The shape with a value set at a path, as lodash's `set` does it. */
export function withField(shape: Shape, [key, ...rest]: string[], value: Shape): Shape {
  if (key === undefined) return value
  const inner = shape.fields?.get(key) ?? (shape.complete === 'sure' ? exactly({}, derived(shape)) : derived(shape))
  return overlaid(shape, exactly(new Map([[key, withField(inner, rest, value)]])))
}

export function withoutField(shape: Shape, key: string): Shape {
  const fields = new Map(shape.fields)
  return fields.delete(key) ? { ...shape, fields } : shape
}
