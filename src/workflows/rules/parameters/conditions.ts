import { isRecord } from '../../../core/values.ts'
import type { Property } from '../../catalog/description.ts'
import type { View } from '../../catalog/view.ts'
import { listed, quote } from '../suggest.ts'

/** One of the conditions under which a property shows. */
export interface Condition {
  /** A parameter beside it, `/name` at the top, or a fact such as `@version`. */
  key: string
  values: unknown[]
  hides: boolean
}

/** The conditions that keep a property from showing. */
export function unmet({ displayOptions }: Property, view: View): Condition[] {
  return (['show', 'hide'] as const).flatMap((way) =>
    Object.entries(displayOptions?.[way] ?? {})
      .filter(([key, values]) => !view.shows({ displayOptions: { [way]: { [key]: values } } }))
      .map(([key, values]) => ({ key, values, hides: way === 'hide' })),
  )
}

export function describe({ key, values, hides }: Condition): string {
  const name = key.replace(/^\//, '')
  if (values.some(isRecord)) return `${name} has another value`
  return `${name} is ${hides ? 'not ' : ''}${listed(values.map(quote), 5).replaceAll(', ', ' or ')}`
}
