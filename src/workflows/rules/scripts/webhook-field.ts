import type { Analysis } from '../analysis.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { isRequest, missingField, respeltField } from './fields.ts'
import { flowOf } from './flow.ts'
import { before, mender, renamed } from './mend.ts'
import { usesIn } from './uses.ts'

/** The part of a request that holds a field, and whether any other could. */
function partFor(workflow: Analysis, webhook: string | undefined, name: string): { part: string; isSure: boolean } {
  const node = workflow.byName.get(webhook ?? '')
  const path = node?.get('path')
  if (typeof path === 'string' && path.split('/').includes(`:${name}`)) return { part: 'params', isSure: true }
  const methods = [node?.get('httpMethod')].flat()
  if (methods.every((method) => method === 'GET' || method === 'HEAD')) return { part: 'query', isSure: false }
  const readsQuery = flowOf(workflow).scripts.some(({ read }) =>
    read.some(({ members }) => members.some(({ name }) => name === 'query')),
  )
  return {
    part: 'body',
    isSure: !readsQuery && methods.every((method) => method === 'POST' || method === 'PUT' || method === 'PATCH'),
  }
}

export const webhookField: Rule = {
  id: 'webhook-field',
  severity: 'error',
  description:
    "A caller's field is read from the top of a Webhook's item. It is under `body` or `query`, so the value is empty.",
  repair:
    'Inserts `body` for a webhook that takes a body and whose query is read nowhere, or `params` for a part of its path.',
  check(workflow, report) {
    const mend = mender()
    for (const { script, use, offset, all } of usesIn(workflow, (read) =>
      read.unknownFields.filter(({ on }) => isRequest(workflow, on)),
    )) {
      const { value } = script
      // `$json.body.id ?? $json.id` serves two kinds of trigger.
      if (all.every((each) => each.use.guarded && each.read.members.some(({ name }) => /^(body|query)$/.test(name))))
        continue
      const own = respeltField(use.name, use.on)
      if (own) {
        const fix = mend(
          script,
          `Respelt ${quote(use.name)} as ${quote(own)}.`,
          all.map((each) => renamed(own, each)),
        )
        report(value, missingField(use.name, use.on), { offset, fix })
        continue
      }
      const { part, isSure } = partFor(workflow, use.on.source, use.name)
      const edits = all.map((each) => {
        const edit = before(`.${part}`, each)
        return edit && value.value.startsWith('["', edit.start) ? { ...edit, text: `["${part}"]` } : edit
      })
      // `$json.json.id` has a step too many, not one too few.
      const fix =
        isSure && use.name !== 'json' ? mend(script, `Read ${quote(use.name)} from ${part}.`, edits) : undefined
      report(value, `A webhook puts what the caller sent under ${part}. Read ${part}.${use.name}.`, { offset, fix })
    }
  },
}
