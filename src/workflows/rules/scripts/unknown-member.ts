import { methodsOf } from '../../script/methods.ts'
import type { MemberUse } from '../../script/reading.ts'
import { itemLabel } from '../../script/variables.ts'
import type { Rule } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { isGuarded, usesIn } from './uses.ts'

function explain({ name, on }: MemberUse): string {
  if (on.label === itemLabel) return `An item has no ${quote(name)}: its fields are under json. Write .json.${name}.`
  if (on.label && name === 'json') return `${on.label} has no json. Pick an item first: .item.json or .first().json.`
  if (on.label) return `${on.label} has no ${quote(name)}. It has ${listed([...(on.fields?.keys() ?? [])])}.`
  if (methodsOf(on, true)?.some((methods) => methods.has(name))) return `${name} is a method. Call it: ${name}().`
  if (on.type === 'array') return `This is a list, so it has no ${quote(name)}. Pick an element first, or map over it.`
  return `This is a ${on.type}, so it has no ${quote(name)}.${on.type === 'string' ? ' If it holds JSON, parse it first.' : ''}`
}

// n8n's sandbox refuses these names, even as fields of data.
const refused = new Set([
  'constructor',
  'prototype',
  '__proto__',
  'caller',
  'callee',
  'arguments',
  'binding',
  'mainModule',
])

export const unknownMember: Rule = {
  id: 'unknown-member',
  severity: 'error',
  description:
    "A property that a value cannot have, such as `$('Node').json`, a field of an item outside `json`, or a field of a string.",
  check(workflow, report) {
    for (const found of usesIn(workflow, (read) => read.unknownMembers)) {
      if (!isGuarded(found) || !found.read.findsData) {
        report(found.script.value, explain(found.use), {
          offset: found.offset,
          severity: isGuarded(found) ? 'warning' : 'error',
        })
      }
    }
    const denied = usesIn(workflow, ({ members }, { kind }) =>
      kind === 'code' ? [] : members.filter(({ name }) => refused.has(name)),
    )
    for (const { script, use, offset } of denied) {
      report(
        script.value,
        `n8n refuses ${quote(use.name)} in an expression, even as a field. Read it in a Code node.`,
        { offset },
      )
    }
  },
}
