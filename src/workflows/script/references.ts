import type { AnyNode, MemberExpression } from 'acorn'
import { applyEdits, type Edit, parseScript, type ScriptKind } from './parse.ts'
import { walk } from './walk.ts'

/** The text of a string literal, or of a template with nothing in it to evaluate. */
export function textOf(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined
  if (node?.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined
  return node.quasis[0]?.value.cooked ?? undefined
}

/** The key that `a.b`, `a['b']` or `a[0]` reads, where it is written out. */
export function keyOf({ computed, property }: MemberExpression): string | undefined {
  if (!computed) return property.type === 'Identifier' ? property.name : undefined
  return property.type === 'Literal' && typeof property.value === 'number' ? String(property.value) : textOf(property)
}

const isNamed = (node: AnyNode, name: string) =>
  node.type === 'Identifier' ? node.name === name : node.type === 'MemberExpression' && keyOf(node) === name

/** The node that `$('A')`, `$items('A')`, `$node['A']` or `$node.A` names, and the syntax that spells the name. */
export function referenceIn(node: AnyNode): { name: string; spelt: AnyNode } | undefined {
  if (node.type === 'MemberExpression' && isNamed(node.object, '$node')) {
    const name = keyOf(node)
    return name === undefined ? undefined : { name, spelt: node.property }
  }
  if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier') return undefined
  const [spelt] = node.arguments
  const name = node.callee.name === '$' || node.callee.name === '$items' ? textOf(spelt) : undefined
  return spelt && name ? { name, spelt } : undefined
}

/** A string literal that is safe inside `{{ }}`, where two closing braces would end the expression. */
function quoted(text: string, quote: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/}(?=})/g, '\\x7d')
  return quote === '"' ? `"${escaped}"` : `'${escaped.replace(/\\.|'/g, (found) => requoted[found] ?? found)}'`
}

const requoted: Record<string, string> = { "'": "\\'", '\\"': '"' }

/** Respells the names of nodes that an expression or Code refers to. Comments and other strings stay as they are. */
export function renameReferences(
  text: string,
  kind: ScriptKind,
  renamed: (name: string) => string | undefined,
): string {
  const edits: Edit[] = []
  for (const { tree, at } of parseScript(text, kind)) {
    if (!tree) continue
    walk(tree, (node) => {
      const found = referenceIn(node)
      const name = found && renamed(found.name)
      if (!found || name === undefined || name === found.name) return
      const start = at(found.spelt.start)
      const end = at(found.spelt.end)
      if (node.type !== 'MemberExpression' || node.computed) {
        edits.push({ start, end, text: quoted(name, text.charAt(start)) })
      } else {
        edits.push({ start: at(node.object.end), end, text: `${node.optional ? '?.' : ''}[${quoted(name, "'")}]` })
      }
    })
  }
  return applyEdits(text, edits)
}
