import type { Reading } from '../../script/reading.ts'
import { running } from '../flow/running.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { isRequest, likelyMeant, missingField, respeltField } from './fields.ts'
import { mender, renamed } from './mend.ts'
import { isGuarded, usesIn } from './uses.ts'

/** Where the fields are unknown, one that is itself called json is possible, but rare. */
const isJsonOfJson = ({ name, on, node: { object } }: Reading['members'][number]) =>
  name === 'json' &&
  object.type === 'Identifier' &&
  object.name === '$json' &&
  !on.fields?.has(name) &&
  on.complete !== 'sure'

export const unknownField: Rule = {
  id: 'unknown-field',
  severity: 'error',
  description:
    'A field is read that the items do not have, so the value comes out empty. It is an error where the fields are ' +
    "known in full, as after Set, and a warning where n8n's schema has the field in another spelling or one level down.",
  repair: 'Respells a field that differs only in letter case or separators, where the fields are known in full.',
  check(workflow, report) {
    const mend = mender()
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
      const right = severity === 'error' ? respeltField(use.name, use.on) : undefined
      const edits = found.all.map((each) =>
        right && each.use.on.complete === 'sure' && each.use.on.fields?.has(right) ? renamed(right, each) : undefined,
      )
      const fix = mend(script, `Respelt the field ${quote(use.name)} as ${quote(right)}.`, edits)
      report(script.value, missingField(use.name, use.on), { offset, severity, fix })
    }
    for (const { script, offset } of usesIn(workflow, ({ members }) => members.filter(isJsonOfJson))) {
      report(script.value, "$json is the item's json already. Leave out .json.", { offset, severity: 'warning' })
    }
  },
}
