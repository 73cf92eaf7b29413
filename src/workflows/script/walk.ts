import type { AnyNode } from 'acorn'

/** `path` runs from the root to the node itself, and is reused. */
type Visit = (node: AnyNode, path: AnyNode[]) => void

/** Visits each node after its children, apart from names that stand for no value: keys, members and labels. */
export function walk(node: AnyNode, visit: Visit, path: AnyNode[] = []): void {
  path.push(node)
  if (node.type === 'MemberExpression') {
    walk(node.object, visit, path)
    if (node.computed) walk(node.property, visit, path)
  } else if (node.type !== 'Identifier' && node.type !== 'Literal' && node.type !== 'MetaProperty') {
    const parts = node as unknown as Record<string, AnyNode | (AnyNode | null)[] | null>
    for (const key in parts) {
      const part = parts[key]
      if (typeof part !== 'object' || !part || key === 'label' || (key === 'key' && !parts.computed)) continue
      if (Array.isArray(part)) for (const each of part) each && walk(each, visit, path)
      else if (part.type) walk(part, visit, path)
    }
  }
  visit(node, path)
  path.pop()
}
