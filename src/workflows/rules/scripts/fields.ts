import type { Reading } from '../../script/reading.ts'
import type { Shape } from '../../script/shape.ts'
import type { Analysis } from '../analysis.ts'
import { didYouMean, listed, quote, respelt } from '../suggest.ts'

/** Whether these are the items of a Webhook node, where what the caller sent is one level down. */
export const isRequest = (workflow: Analysis, { source, fields }: Shape): boolean =>
  workflow.byName.get(source ?? '')?.kind === 'webhook' && !!fields?.has('body') && fields.has('webhookUrl')

export const respeltField = (name: string, { fields }: Shape): string | undefined => respelt(name, fields?.keys() ?? [])

/** The field in another spelling, or one level down. */
export function likelyMeant(name: string, on: Shape): string | undefined {
  const holder = [...(on.fields ?? [])].find(([, inner]) => inner.fields?.has(name))?.[0]
  return respeltField(name, on) ?? (holder && `${holder}.${name}`)
}

export function missingField(name: string, on: Shape): string {
  const names = [...(on.fields?.keys() ?? [])]
  const meant = likelyMeant(name, on)
  const hint = meant ? ` Did you mean ${quote(meant)}?` : didYouMean(name, names)
  const where = on.source === undefined ? 'here' : `in the data from ${quote(on.source)}`
  return `There is no field ${quote(name)} ${where}. It has ${names.length > 0 ? listed(names.map((each) => each || '""')) : 'no fields'}.${hint}`
}

/** The members that a script reads from one part of a webhook's request, such as `headers`. */
export function readsOfPart(workflow: Analysis, { members }: Reading, part: string): Reading['members'] {
  const parts = members.filter(({ name, on }) => name === part && isRequest(workflow, on))
  return members.filter(({ node, call }) => !call && parts.some((each) => each.node === node.object))
}
