import { isRecord } from '../../../core/values.ts'
import type { Node } from '../analysis.ts'
import { renameKey } from '../fixes.ts'
import { isComputed } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { didYouMean, listed, quote, respelt } from '../suggest.ts'
import { credentialsOf } from './credentials.ts'

const choosers = ['nodeCredentialType', 'genericAuthType']

/** The setting under which the node would use a credential of that type. */
function settingFor(node: Node, type: string): string | undefined {
  const show = node.spec?.description.credentials?.find(({ name }) => name === type)?.displayOptions?.show ?? {}
  const [key, values] =
    Object.entries(show).find(([key, values]) => key[0] !== '@' && !values.includes(node.get(key))) ?? []
  if (key) return `set ${key} to ${quote(values?.[0])}`
  if (!choosers.some((name) => node.view?.declared.has(name))) return undefined
  return /^(http[A-Z]|oAuth\d)/.test(type)
    ? `set authentication to "genericCredentialType" and genericAuthType to ${quote(type)}`
    : `set authentication to "predefinedCredentialType" and nodeCredentialType to ${quote(type)}`
}

export const credentialType: Rule = {
  id: 'credential-type',
  severity: 'error',
  description: 'A credential is of a type that exists, and that the node uses with its present settings.',
  repair: "Replaces a type that does not exist by the node's only one.",
  check(workflow, report) {
    const known = workflow.catalog.credentialTypes
    for (const [node, slots] of workflow.once(credentialsOf)) {
      for (const key of choosers) {
        const type = node.parameters[key] && node.get(key)
        if (typeof type !== 'string' || isComputed(type) || known.size === 0 || known.has(type)) continue
        const hint = didYouMean(type, known.keys())
        report(within(node, 'parameters', key), `n8n has no credential type ${quote(type)}.${hint}`)
      }
      const { credentials } = node.data
      if (!isRecord(credentials)) continue
      const given = Object.keys(credentials)
      if (given.every((type) => slots.some(({ name }) => name === type))) continue
      const used = [...new Set(slots.map(({ name }) => name))]
      const lacking = used.filter((name) => !Object.hasOwn(credentials, name))
      for (const type of given) {
        if (used.includes(type) || choosers.some((key) => isComputed(node.parameters[key]))) continue
        const exists = known.has(type) || known.size === 0
        // The editor leaves a credential behind when the way to sign in changes.
        if (exists && used.length > 0 && !slots.some(({ name, required }) => required && lacking.includes(name)))
          continue
        const setting = exists && settingFor(node, type)
        const takes = used.length > 0 ? `takes ${listed(used)}` : 'takes no credential'
        const problem = exists ? `The node does not use ${type}` : `n8n has no credential type ${quote(type)}`
        const sole = lacking.length === 1 && used.length === 1 && given.length === 1
        const meant = exists ? undefined : (respelt(type, lacking) ?? (sole ? lacking[0] : undefined))
        report(
          within(node, 'credentials', type),
          `${problem}: as set, it ${takes}.${setting ? ` To use it, ${setting}.` : ''}`,
          {
            severity: exists && used.length === 0 && setting ? 'warning' : 'error',
            fix: renameKey(credentials, type, meant),
          },
        )
      }
    }
  },
}
