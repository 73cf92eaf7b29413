import { type Choice, choicesOf, hasOpenChoices } from '../../catalog/description.ts'
import type { View } from '../../catalog/view.ts'
import { isComputed } from '../literal.ts'

/** The choices that a parameter offers as the node is set, or undefined where any value may be right. */
export function offered(view: View, name: string): Choice[] | undefined {
  const shown = view.declared.get(name)?.filter((property) => view.shows(property)) ?? []
  if (shown.some((property) => hasOpenChoices(property) || choicesOf(property).length === 0)) return undefined
  return shown.length > 0 ? shown.flatMap(choicesOf).filter((choice) => view.shows(choice)) : undefined
}

/** Whether a parameter is unset, or set to something that it may be. */
export function isOffered(view: View, name: string): boolean {
  const given = view.given[name]
  if (given === undefined || Array.isArray(given) || isComputed(given)) return true
  if (view.property(name)?.type === 'boolean') return typeof given === 'boolean'
  return offered(view, name)?.some(({ value }) => value === given) ?? true
}
