import { isExpression } from '../../script/parse.ts'
import { fieldOf, keysOf, type Shape } from '../../script/shape.ts'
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

const soundsLikeName = /(field|key|name|column|path|prop|split|type|target)[^.]*$/i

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
  repair: "Writes the field's name in place of an expression whose value cannot be a name.",
  check(workflow, report) {
    for (const value of workflow.parameters.texts) {
      if (!naming.get(value.node.kind)?.includes(value.key as string)) continue
      const read = /^=\{\{\s*\$json\.([\w.]+)\s*\}\}$/.exec(value.value)?.[1]
      if (read) {
        // A field may hold the name of another, or a list of names.
        const { type } = keysOf(read).reduce(fieldOf, flowOf(workflow).input(value.node))
        const isSure =
          type && type !== 'array' ? type !== 'string' : value.key === 'fieldToSplitOut' && !soundsLikeName.test(read)
        const fix = { message: `Wrote the field's name, ${quote(read)}.`, apply: () => value.set(read) }
        const message = `This takes a field's name, and the expression gives its value. Write ${quote(read)}.`
        report(value, message, isSure ? { fix } : { severity: 'warning' })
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
