import { isExpression } from '../../script/parse.ts'
import { keysOf, type Shape } from '../../script/shape.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { isRequest, missingField } from './fields.ts'
import { flowOf } from './flow.ts'

/** The parameters that name fields of the incoming items, by kind of node. */
const naming = new Map([
  ['splitOut', ['fieldToSplitOut', 'fieldsToInclude']],
  ['aggregate', ['fieldToAggregate', 'fieldsToInclude']],
  ['sort', ['fieldName']],
  ['summarize', ['field', 'fieldsToSplitBy']],
  ['removeDuplicates', ['fieldsToCompare']],
  ['merge', ['fieldsToMatchString', 'field1', 'field2']],
  ['set', ['includeFields']],
])

function firstMissing(item: Shape, path: string): { name: string; on: Shape } | undefined {
  if (path === '' || item.fields?.has(path)) return undefined
  let on: Shape | undefined = item
  for (const name of keysOf(path)) {
    if (on?.complete === 'sure' && !on.fields?.has(name)) return { name, on }
    on = on?.fields?.get(name)
  }
  return undefined
}

export const fieldName: Rule = {
  id: 'field-name',
  severity: 'error',
  description:
    "A node such as Split Out or Sort is given a field that its items lack, or a field's value in place of its name.",
  check(workflow, report) {
    for (const value of workflow.parameters.texts) {
      if (!naming.get(value.node.kind)?.includes(value.key as string)) continue
      const read = /^=\{\{\s*\$json\.([\w.]+)\s*\}\}$/.exec(value.value)?.[1]
      if (read) {
        report(value, `This takes a field's name, and the expression gives its value. Write ${quote(read)}.`, {
          severity: 'warning',
        })
      }
      for (const typed of isExpression(value.value) ? [] : value.value.split(',')) {
        const path = typed.trim().replace(value.node.kind === 'splitOut' ? /^\$json\.|^\$binary$/ : /^$/, '')
        const missing = firstMissing(flowOf(workflow).input(value.node), path)
        if (!missing) continue
        const inBody = `A webhook puts what the caller sent under body. Write ${quote(`body.${path}`)}.`
        report(value, isRequest(workflow, missing.on) ? inBody : missingField(missing.name, missing.on))
      }
    }
  },
}
