import { isRecord } from '../../../core/values.ts'
import type { ValueType } from '../../script/shape.ts'
import type { Analysis } from '../analysis.ts'
import { aType } from '../literal.ts'
import { comparisonsOf } from '../parameters/filters.ts'
import { type Rule, within } from '../rule.ts'
import { readsOfPart } from './fields.ts'
import { flowOf, type Script } from './flow.ts'

const simple = new Set<unknown>(['string', 'number', 'boolean'])

/** The type of a field that is read by itself, where the workflow settles it. A schema's types may be wrong. */
function sureType(workflow: Analysis, { value, read: [read] }: Script): ValueType | undefined {
  const field = read?.members.find(({ node }) => node === read.tree)
  if (!read || !field || read.start !== 3 || read.end < value.value.length - 2) return undefined
  if (['query', 'params', 'headers'].some((part) => readsOfPart(workflow, read, part).includes(field))) return 'string'
  return field.on.complete === 'sure' ? read.value.type : undefined
}

export const conditionType: Rule = {
  id: 'condition-type',
  severity: 'error',
  description:
    'A strict condition compares a field of another type, such as text from Set as a number. The node fails.',
  check(workflow, report) {
    const strict = workflow.once(comparisonsOf).filter(({ strict }) => strict)
    if (strict.length === 0) return
    const lefts = flowOf(workflow).scripts.filter(({ value }) => value.key === 'leftValue')
    const scripts = new Map<object, Script>(lefts.map((script) => [script.value.holder, script]))
    for (const { place, given } of strict) {
      const script = scripts.get(given)
      const { type: wanted, operation } = isRecord(given.operator) ? given.operator : {}
      const type = script && simple.has(wanted) && !/exists/i.test(String(operation)) && sureType(workflow, script)
      if (!type || !simple.has(type) || type === wanted) continue
      const message = `This is ${aType(type)}, and n8n fails as it compares ${aType(String(wanted))} here. Convert it, or set looseTypeValidation.`
      report(within(place, 'leftValue'), message)
    }
  },
}
