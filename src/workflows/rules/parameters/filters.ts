import { isRecord } from '../../../core/values.ts'
import type { Analysis } from '../analysis.ts'
import { type Place, within } from '../rule.ts'

const presence = ['exists', 'notExists', 'empty', 'notEmpty']
const negatable = ['equals', 'contains', 'startsWith', 'endsWith', 'regex']
const sizes = ['Equals', 'NotEquals', 'Gt', 'Lt', 'Gte', 'Lte']

/** By the type that is compared. For any other operation n8n logs a line, and the condition is false. */
export const operations = new Map([
  ['string', [...negatable.flatMap((name) => [name, `not${name[0]?.toUpperCase()}${name.slice(1)}`]), ...presence]],
  ['number', ['equals', 'notEquals', 'gt', 'lt', 'gte', 'lte', ...presence]],
  ['dateTime', ['equals', 'notEquals', 'after', 'before', 'afterOrEquals', 'beforeOrEquals', ...presence]],
  ['boolean', ['true', 'false', 'equals', 'notEquals', ...presence]],
  ['array', ['contains', 'notContains', ...sizes.map((name) => `length${name}`), ...presence]],
  ['object', presence],
  ['any', ['exists', 'notExists']],
])

export const isUnary = (operation: unknown): boolean => [...presence, 'true', 'false'].includes(operation as string)

/** One condition of an If, a Filter or a Switch. */
export interface Comparison {
  place: Place
  given: Record<string, unknown>
  /** Whether a value of another type is an error, and not converted. */
  strict: boolean
}

export const comparisonsOf = ({ parameters }: Analysis): Comparison[] =>
  parameters.ofType('filter').flatMap((value) => {
    const { conditions, options } = isRecord(value.value) ? value.value : {}
    const strict = ((isRecord(options) && options.typeValidation) || 'strict') === 'strict'
    return (Array.isArray(conditions) ? conditions : []).flatMap((given, at) =>
      isRecord(given) ? { place: within(value, 'conditions', at), given, strict } : [],
    )
  })
