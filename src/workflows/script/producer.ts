import { isRecord } from '../../core/values.ts'
import type { View } from '../catalog/view.ts'
import { isExpression } from './parse.ts'
import { exactly, keysOf, type Shape, unknown, withField } from './shape.ts'

/** A node as its output's shape depends on it. */
export interface Producer {
  name: string
  version: number
  view: View
  /** The `json` of the items that come in. */
  input(): Shape
  /** What a parameter's value comes to. */
  shapeOf(value: unknown): Shape
}

export type Output = (node: Producer) => Shape | undefined

export const records = (value: unknown, group: string) => [isRecord(value) ? value[group] : []].flat().filter(isRecord)
export const option = ({ view }: Producer, name: string) =>
  (view.value('options') as Record<string, unknown> | undefined)?.[name]
export const isFixed = (value: unknown): value is string => typeof value === 'string' && !isExpression(value)
export const names = (value: unknown) =>
  isFixed(value)
    ? value
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean)
    : undefined

/** An item of this node with exactly these fields. */
export function made(
  { name: source }: Producer,
  fields: Record<string, Shape>,
  complete: Shape['complete'] = 'sure',
): Shape {
  return exactly(new Map(Object.entries(fields).map(([key, shape]) => [key, { source, ...shape }])), {
    source,
    complete,
  })
}

export const anyValues = (keys: unknown[]) =>
  Object.fromEntries(keys.filter((key) => typeof key === 'string').map((key) => [key, unknown]))

/** Sets fields whose names are parameters. A name that an expression makes could be any. */
export function assign(base: Shape, entries: [name: unknown, value: Shape][], dotted = true): Shape {
  let shape = base
  for (const [name, value] of entries) {
    if (isFixed(name)) shape = withField(shape, dotted ? keysOf(name) : [name], value)
    else if (name !== undefined) shape = { type: 'object', source: base.source }
  }
  return shape
}
