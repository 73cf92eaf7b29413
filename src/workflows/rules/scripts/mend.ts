import type { AnyNode } from 'acorn'
import { applyEdits, type Edit } from '../../script/parse.ts'
import type { Fix } from '../rule.ts'
import type { Script } from './flow.ts'
import type { Found } from './uses.ts'

type Occurrence = Found<{ node: AnyNode }>['all'][number]

/** Makes one rule's fixes. Several may edit one script, each counting its positions in the text as it was analysed. */
export function mender(): (script: Script, message: string, edits: (Edit | undefined)[]) => Fix | undefined {
  const applied = new Map<Script, Edit[]>()
  return (script, message, edits) => {
    // One use that cannot be mended leaves the others too.
    if (!edits.every((edit) => edit !== undefined)) return undefined
    const apply = () => {
      const all = [...(applied.get(script) ?? []), ...edits]
      applied.set(script, all)
      script.value.set(applyEdits(script.value.value, all))
    }
    return { message, apply }
  }
}

/** Puts text before a member, as `.body` goes into `$json.name`. */
export function before(text: string, { use: { node }, read }: Occurrence): Edit | undefined {
  if (node.type !== 'MemberExpression') return undefined
  const at = read.at(node.object.end)
  return { start: at, end: at, text }
}

/** Gives a member another name. */
export function renamed(name: string, { use: { node }, read }: Occurrence): Edit | undefined {
  if (node.type !== 'MemberExpression') return undefined
  const { property, computed, optional } = node
  const [start, end] = [read.at(property.start), read.at(property.end)]
  if (computed) return { start, end, text: JSON.stringify(name) }
  if (/^[a-z_$][\w$]*$/i.test(name)) return { start, end, text: name }
  return { start: read.at(node.object.end), end, text: `${optional ? '?.' : ''}[${JSON.stringify(name)}]` }
}
