import { isAddedMethod, isDateMethod, methodsOf, statics } from '../../script/methods.ts'
import type { MemberUse } from '../../script/reading.ts'
import type { Rule } from '../rule.ts'
import { didYouMean } from '../suggest.ts'
import { usesIn } from './uses.ts'

function explain({ name, on }: MemberUse, inExpression: boolean): string {
  const subject = on.label ?? (on.type ? `This ${on.type === 'date' ? 'DateTime' : on.type}` : 'This value')
  const missing = `${subject} has no method ${name}().`
  if (on.label && on.fields?.has(name)) return `${name} is no method of ${on.label}. Drop the parentheses.`
  if (name === 'length' && !on.label) return 'length is no method. Drop the parentheses.'
  if (!inExpression && isAddedMethod(name) && !on.label)
    return `Only expressions have ${name}(); Code has plain JavaScript.`
  if (isDateMethod(name) && on.type !== 'date' && !on.label) {
    return `${missing} Make it a date first, with ${inExpression ? '.toDateTime()' : 'DateTime.fromISO()'}.`
  }
  const tables = [
    statics.get(on.label ?? '') ?? (on.label ? on.fields : undefined) ?? methodsOf(on, inExpression) ?? [],
  ].flat()
  return (
    missing +
    didYouMean(
      name,
      tables.flatMap((table) => [...table.keys()]),
    )
  )
}

export const unknownMethod: Rule = {
  id: 'unknown-method',
  severity: 'error',
  description:
    'A method that JavaScript, Luxon and n8n do not give that value. An expression comes out empty, and Code fails.',
  check(workflow, report) {
    for (const { script, use, offset } of usesIn(workflow, (read) => read.unknownMethods)) {
      report(script.value, explain(use, script.kind === 'expression'), { offset })
    }
  },
}
