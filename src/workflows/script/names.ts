import type { AnyNode } from 'acorn'
import { ancestor } from 'acorn-walk'
import { keyOf, textOf } from './references.ts'
import type { Shape } from './shape.ts'

export interface Binding {
  scope: AnyNode
  /** Known once its declaration has been read, unless it is assigned again. */
  shape?: Shape
  reassigned?: boolean
}

export const isFunction = ({ type }: AnyNode): boolean => type.includes('Function')

const isBlock = (node: AnyNode) => /^(Block|For|Switch)\w*Statement$|^StaticBlock$/.test(node.type) || isFunction(node)

/** The names that a script declares itself, and the keys that it may add to objects. */
export class Names {
  readonly #bindings = new Map<string, Binding[]>()
  readonly #written = new Set<string>()
  #writesAnyKey = false

  constructor(tree: AnyNode) {
    const assigned: [string, number][] = []
    const named = (node: AnyNode, ancestors: AnyNode[]) => {
      if (node.type !== 'Identifier') return
      const owners = ancestors.filter(
        ({ type }) => !/Pattern$|^Identifier$|^RestElement$|^VariableDeclarator$/.test(type),
      )
      const owner = owners.pop() ?? tree
      const nearest = (test: (node: AnyNode) => boolean) => owners.findLast(test) ?? tree
      if (owner.type === 'VariableDeclaration')
        this.#declare(node.name, nearest(owner.kind === 'var' ? isFunction : isBlock))
      else if (owner.type.endsWith('Declaration') && 'id' in owner && owner.id === node)
        this.#declare(node.name, nearest(isFunction))
      else if (isFunction(owner) || owner.type === 'CatchClause' || owner.type === 'ClassExpression')
        this.#declare(node.name, owner)
      else assigned.push([node.name, node.start])
    }
    const looped = ({ left }: { left: AnyNode }) => {
      if (left.type === 'Identifier') assigned.push([left.name, left.start])
      for (const part of left.type === 'ArrayPattern' ? left.elements : []) if (part) looped({ left: part })
    }
    ancestor(tree, {
      Pattern: (node, _, ancestors) => named(node, ancestors as AnyNode[]),
      ForInStatement: looped,
      ForOfStatement: looped,
      AssignmentExpression: ({ left }) => {
        if (left.type !== 'MemberExpression') return
        const key = keyOf(left)
        if (key === undefined || key === 'json') this.#writesAnyKey = true
        else this.#written.add(key)
      },
      Property: ({ key, value }) => {
        if (isFunction(value)) this.#written.add(key.type === 'Identifier' ? key.name : (textOf(key) ?? ''))
      },
      MethodDefinition: ({ key }) => {
        if (key.type === 'Identifier') this.#written.add(key.name)
      },
      CallExpression: ({ callee }) => {
        if (callee.type === 'MemberExpression' && keyOf(callee) === 'assign') this.#writesAnyKey = true
      },
    })
    // Scripts run in sloppy mode, where assigning to a new name makes a global.
    for (const [name, at] of assigned) (this.find(name, at) ?? this.#declare(name, tree)).reassigned = true
  }

  find(name: string, at: number): Binding | undefined {
    let innermost: Binding | undefined
    for (const binding of this.#bindings.get(name) ?? []) {
      const { start, end } = binding.scope
      if (start <= at && at < end && (!innermost || end - start < innermost.scope.end - innermost.scope.start))
        innermost = binding
    }
    return innermost
  }

  /** Whether the script itself may have put this key on an object. */
  mayAdd(key: string): boolean {
    return this.#writesAnyKey || this.#written.has(key)
  }

  get all(): string[] {
    return [...this.#bindings.keys()]
  }

  #declare(name: string, scope: AnyNode): Binding {
    const bindings = this.#bindings.get(name) ?? []
    this.#bindings.set(name, bindings)
    const twin = bindings.find((binding) => binding.scope === scope)
    if (twin) return Object.assign(twin, { reassigned: true })
    const binding = { scope }
    bindings.push(binding)
    return binding
  }
}
