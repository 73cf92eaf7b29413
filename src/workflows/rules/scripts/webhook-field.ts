import { applyEdits, type Edit } from '../../script/parse.ts'
import type { Analysis } from '../analysis.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { isRequest } from './fields.ts'
import { flowOf, type Script } from './flow.ts'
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
    const applied = new Map<Script, Edit[]>()
    for (const { script, use, offset, all } of usesIn(workflow, (read) =>
      read.unknownFields.filter(({ on }) => isRequest(workflow, on)),
    )) {
      const { value } = script
      // `$json.body.id ?? $json.id` serves two kinds of trigger.
      if (all.every((each) => each.use.guarded && each.read.members.some(({ name }) => /^(body|query)$/.test(name))))
        continue
      const { part, isSure } = partFor(workflow, use.on.source, use.name)
      const edits = all.flatMap(({ use: { node }, read }) => {
        if (node.type !== 'MemberExpression') return []
        const at = read.at(node.object.end)
        return { start: at, end: at, text: value.value.startsWith('["', at) ? `["${part}"]` : `.${part}` }
      })
      const apply = () => {
        applied.set(script, [...(applied.get(script) ?? []), ...edits])
        value.set(applyEdits(value.value, applied.get(script) ?? []))
      }
      const fix =
        isSure && edits.length === all.length ? { message: `Read ${quote(use.name)} from ${part}.`, apply } : undefined
      report(value, `A webhook puts what the caller sent under ${part}. Read ${part}.${use.name}.`, { offset, fix })
    }
  },
}
