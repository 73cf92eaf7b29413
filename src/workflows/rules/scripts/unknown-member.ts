import { methodsOf } from '../../script/methods.ts'
import type { MemberUse } from '../../script/reading.ts'
import { keyOf } from '../../script/references.ts'
import { itemLabel } from '../../script/variables.ts'
import type { Rule } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { before, mender } from './mend.ts'
import { isGuarded, usesIn } from './uses.ts'

function explain({ name, on }: MemberUse): string {
  if (on.type === 'function') return `The method before ${quote(name)} is not called. Put () after it.`
  if (on.label === itemLabel) return `An item has no ${quote(name)}: its fields are under json. Write .json.${name}.`
  if (on.label && name === 'json') return `${on.label} has no json. Pick an item first: .item.json or .first().json.`
  if (on.label) return `${on.label} has no ${quote(name)}. It has ${listed([...(on.fields?.keys() ?? [])])}.`
  if (methodsOf(on, true)?.some((methods) => methods.has(name))) return `${name} is a method. Call it: ${name}().`
  if (on.type === 'array') return `This is a list, so it has no ${quote(name)}. Pick an element first, or map over it.`
  return `This is a ${on.type}, so it has no ${quote(name)}.${on.type === 'string' ? ' If it holds JSON, parse it first.' : ''}`
}

/** What is missing before the member, where only one thing can be. */
function missingBefore(use: MemberUse): string | undefined {
  const { name, on } = use
  if (on.type === 'function') return takesNothing(use) ? '()' : undefined
  const json = on.fields?.get('json')
  // A file is called data unless it is named otherwise, so that name may belong under binary.
  if (!json || /^(json|binary|data|item|first|last|all)$/i.test(name)) return undefined
  return json.complete === 'sure' && !json.fields?.has(name) ? undefined : '.json'
}

const takesNothing = ({ node }: MemberUse) =>
  node.type === 'MemberExpression' &&
  node.object.type === 'MemberExpression' &&
  /^(first|last|all)$/.test(keyOf(node.object) ?? '')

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
  repair: 'Inserts the `.json` before a field of an item, and the `()` after `first`, `last` or `all`.',
  check(workflow, report) {
    const mend = mender()
    for (const found of usesIn(workflow, (read) => read.unknownMembers)) {
      const { script, use, read, offset, all } = found
      if (isGuarded(found)) {
        // Code often tries both `item.json.id` and `item.id`.
        const allowsForIt = read.findsData && (script.kind === 'code' || use.on.label !== itemLabel)
        if (!allowsForIt) report(script.value, explain(use), { offset, severity: 'warning' })
        continue
      }
      const edits = all.map((each) => {
        const missing = missingBefore(each.use)
        return missing ? before(missing, each) : undefined
      })
      const fix = mend(script, `Put ${missingBefore(use)} before ${quote(use.name)}.`, edits)
      report(script.value, explain(use), { offset, fix })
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
