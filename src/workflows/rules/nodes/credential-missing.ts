import { isRecord } from '../../../core/values.ts'
import { isEmpty } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { credentialsOf } from './credentials.ts'

export const credentialMissing: Rule = {
  id: 'credential-missing',
  severity: 'warning',
  description:
    'A node that needs a credential names one. This is asked only of a workflow whose other credentials are bound ' +
    'by id; for a new one, deploy binds them or lists what is needed.',
  check(workflow, report) {
    const references = workflow.nodes.flatMap(({ data }) =>
      isRecord(data.credentials) ? Object.values(data.credentials) : [],
    )
    if (!references.some((reference) => isRecord(reference) && reference.id)) return
    for (const [node, slots] of workflow.once(credentialsOf)) {
      const needed = slots.find(({ required }) => required)
      if (needed && isEmpty(node.data.credentials)) {
        report(within(node, 'credentials'), `The node needs a credential of type ${needed.name}. Name one.`)
      }
    }
  },
}
