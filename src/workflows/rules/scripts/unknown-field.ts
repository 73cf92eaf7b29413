import { running } from '../flow/running.ts'
import type { Rule } from '../rule.ts'
import { isRequest, likelyMeant, missingField, respeltField } from './fields.ts'
import { isGuarded, usesIn } from './uses.ts'

export const unknownField: Rule = {
  id: 'unknown-field',
  severity: 'error',
  description:
    'A field is read that the items do not have, so the value comes out empty. It is an error where the fields are ' +
    "known in full, as after Set, and a warning where n8n's schema has the field in another spelling or one level down.",
  check(workflow, report) {
    const uses = usesIn(workflow, (read) =>
      read.unknownFields.filter(({ on }) => on.source !== undefined && !isRequest(workflow, on)),
    )
    for (const found of uses) {
      const { script, use, read, offset } = found
      // What a node that never runs would be given is unknown.
      if (!workflow.once(running).has(script.value.node)) continue
      const isSure = use.on.complete === 'sure'
      if (isGuarded(found) && (read.findsData || !isSure)) continue
      // A schema's gaps explain most fields that it lacks. A trigger's schema is the least patchy.
      const meant = workflow.byName.get(use.on.source ?? '')?.isTrigger ? likelyMeant : respeltField
      if (!isSure && !meant(use.name, use.on)) continue
      const severity = isSure && !isGuarded(found) ? 'error' : 'warning'
      report(script.value, missingField(use.name, use.on), { offset, severity })
    }
  },
}
