import type { AnyNode, CallExpression, Identifier, MemberExpression } from 'acorn'
import type { Shape } from './shape.ts'
import { walk } from './walk.ts'

interface Use {
  node: AnyNode
  /** The name of the variable, field, method or node. */
  name: string
  /** The script expects that it may be missing: it tests for it, falls back from it or catches its error. */
  guarded: boolean
}

export interface MemberUse extends Use {
  /** What it was looked for on. */
  on: Shape
}

export interface NodeUse extends Use {
  /** What is asked of the node, such as `item`, `first` or `isExecuted`. */
  member?: string
  via: '$' | '$items' | '$node'
}

/** What a snippet comes to, and each thing that it asks for which is not there. */
export interface Reading {
  /** An expression's value. */
  value: Shape
  /** What Code returns, for each of its own `return` statements. */
  returns: { node: AnyNode; shape: Shape }[]
  throws: boolean
  /** It reads some data that is there, or may be. */
  findsData: boolean
  nodes: NodeUse[]
  variables: Identifier[]
  unknownVariables: Use[]
  constantsAssigned: Identifier[]
  /** Fields that the data does not have. */
  unknownFields: MemberUse[]
  /** Members that n8n's own objects and values of a known type do not have. */
  unknownMembers: MemberUse[]
  unknownMethods: MemberUse[]
  /** Every member that it names, with the call where it is a method. */
  members: { node: MemberExpression; name: string; on: Shape; call?: CallExpression }[]
  /** The names that it declares. */
  declared(): string[]
}

const testers = new Set(['isEmpty', 'isNotEmpty', 'isArray', '$if', '$ifEmpty', 'Boolean', 'hasOwnProperty'])

/** `ancestors` ends with the node itself. */
export function isGuarded(ancestors: AnyNode[]): boolean {
  return ancestors.some((parent, index) => {
    const child = ancestors[index + 1]
    switch (parent.type) {
      case 'LogicalExpression':
      case 'ConditionalExpression':
        return true
      case 'IfStatement':
        return child === parent.test || mentionsSame(parent.test, ancestors.at(-1))
      case 'TryStatement':
        return child === parent.block
      case 'UnaryExpression':
        return parent.operator === '!' || parent.operator === 'typeof'
      case 'BinaryExpression':
        return [parent.left, parent.right].some(isNothing)
      case 'CallExpression':
        return testers.has(lastName(parent.callee) ?? '')
      default:
        return false
    }
  })
}

const isNothing = (node: AnyNode) => lastName(node) === 'undefined' || (node.type === 'Literal' && node.raw === 'null')

function lastName(node: AnyNode | undefined): string | undefined {
  const last = node?.type === 'MemberExpression' ? node.property : node
  return last?.type === 'Identifier' ? last.name : undefined
}

function mentionsSame(test: AnyNode, use: AnyNode | undefined): boolean {
  const name = lastName(use)
  let found = false
  walk(test, (node) => {
    found ||= name !== undefined && lastName(node) === name
  })
  return found
}
