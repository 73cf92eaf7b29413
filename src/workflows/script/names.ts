import type { AnyNode, Identifier } from 'acorn'
import { keyOf, textOf } from './references.ts'
import type { Shape } from './shape.ts'
import { walk } from './walk.ts'

export interface Binding {
  scope: AnyNode
  /** Known once its declaration has been read, unless it is assigned again. */
  shape?: Shape
  reassigned?: boolean
  constant?: boolean
}

export const isFunction = ({ type }: AnyNode): boolean => type.includes('Function')

const isBlock = (node: AnyNode) => /^(Block|For|Switch)\w*Statement$|^StaticBlock$/.test(node.type) || isFunction(node)

/** The variables that a pattern binds. */
function namesIn(node: AnyNode | null | undefined): Identifier[] {
  switch (node?.type) {
    case 'Identifier':
      return [node]
    case 'ObjectPattern':
      return node.properties.flatMap((each) => namesIn(each.type === 'Property' ? each.value : each))
    case 'ArrayPattern':
      return node.elements.flatMap(namesIn)
    case 'AssignmentPattern':
      return namesIn(node.left)
    case 'RestElement':
      return namesIn(node.argument)
    default:
      return []
  }
}

/** The names that a script declares itself, and the keys that it may add to objects. */
export class Names {
  readonly #bindings = new Map<string, Binding[]>()
  readonly #written = new Set<string>()
  #writesAnyKey = false
  /** Each place where a constant is given a new value. */
  readonly constantsAssigned: Identifier[]

  constructor(tree: AnyNode) {
    const assigned: Identifier[] = []
    const counted: Identifier[] = []
    walk(tree, (node, path) => {
      const declare = (target: AnyNode | null | undefined, scope: AnyNode = tree) => {
        const constant = node.type === 'VariableDeclaration' && node.kind === 'const'
        for (const { name } of namesIn(target)) this.#declare(name, scope).constant = constant
      }
      switch (node.type) {
        case 'VariableDeclaration':
          for (const { id } of node.declarations) declare(id, path.findLast(node.kind === 'var' ? isFunction : isBlock))
          break
        case 'FunctionDeclaration':
        case 'ClassDeclaration':
          declare(node.id, path.slice(0, -1).findLast(isFunction))
          break
        case 'FunctionExpression':
        case 'ClassExpression':
          declare(node.id, node)
          break
        case 'CatchClause':
          declare(node.param, node)
          break
        case 'UpdateExpression':
          counted.push(...namesIn(node.argument))
          break
        case 'ForInStatement':
        case 'ForOfStatement':
        case 'AssignmentExpression':
          assigned.push(...namesIn(node.left))
          if (node.left.type === 'MemberExpression') this.#write(keyOf(node.left))
          break
        case 'Property':
        case 'MethodDefinition':
          if (isFunction(node.value)) this.#write(node.key.type === 'Identifier' ? node.key.name : textOf(node.key))
          break
        case 'MemberExpression':
          if (keyOf(node) === 'assign') this.#write(undefined)
      }
      if ('params' in node) for (const param of node.params) declare(param, node)
    })
    // Scripts run in sloppy mode, where assigning to a new name makes a global.
    for (const { name, start } of assigned) (this.find(name, start) ?? this.#declare(name, tree)).reassigned = true
    this.constantsAssigned = [...assigned, ...counted].filter(({ name, start }) => this.find(name, start)?.constant)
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

  #write(key: string | undefined): void {
    if (key === undefined || key === 'json') this.#writesAnyKey = true
    else this.#written.add(key)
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
