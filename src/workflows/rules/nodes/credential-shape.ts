import { isRecord } from '../../../core/values.ts'
import { setTo } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'

const isText = (value: unknown) => value === undefined || value === null || typeof value === 'string'

export const credentialShape: Rule = {
  id: 'credential-shape',
  severity: 'error',
  description: 'Credentials are references by type, each with an id, a name or both. Their secrets stay in n8n.',
  repair: 'Puts a numeric id in quotes.',
  check({ all }, report) {
    for (const node of all) {
      const { credentials } = node.data
      if (credentials === undefined || credentials === null) continue
      if (!isRecord(credentials)) {
        report(within(node, 'credentials'), 'Give credentials by type, as in { "slackApi": { "name": "My Slack" } }.')
        continue
      }
      for (const [type, reference] of Object.entries(credentials)) {
        const place = within(node, 'credentials', type)
        if (!isRecord(reference)) {
          report(place, 'A credential is an object with a name, an id or both, as in { "name": "My Slack" }.')
          continue
        }
        const { id, name, ...rest } = reference
        const extra = Object.keys(rest).find((key) => !key.startsWith('__'))
        if (extra !== undefined) {
          report(place, `n8n ignores ${quote(extra)} here. Create the credential in n8n, and give only its name or id.`)
        } else if (!isText(id) || !isText(name)) {
          report(place, "A credential's id and name are text.", {
            fix: typeof id === 'number' ? setTo(reference, 'id', String(id)) : undefined,
          })
        } else if (!id && !name && Object.keys(rest).length === 0) report(place, "Give the credential's name or id.")
      }
    }
  },
}
