import type { AnyNode, CallExpression, Identifier, MemberExpression, ObjectExpression } from 'acorn'
import { dateProperties, methodsOf, statics } from './methods.ts'
import { isFunction, Names } from './names.ts'
import { isGuarded, type NodeUse, type Reading } from './reading.ts'
import { keyOf, referenceIn, textOf } from './references.ts'
import {
  anyOf,
  boolean,
  derived,
  either,
  exactly,
  functionOf,
  listOf,
  number,
  overlaid,
  type Shape,
  text,
  unknown,
} from './shape.ts'
import { nodeHandle, type Surroundings, variable } from './variables.ts'
import { walk } from './walk.ts'

const visitsElements = new Set([
  'map',
  'flatMap',
  'forEach',
  'filter',
  'find',
  'findLast',
  'findIndex',
  'some',
  'every',
])
const keepsElements = new Set(['filter', 'slice', 'sort', 'toSorted', 'reverse', 'toReversed'])
const picksElement = new Set(['find', 'findLast', 'at', 'first', 'last', 'pop', 'shift', 'randomItem'])
const literals: Record<string, Shape> = { string: text, number, boolean }
const conversions = new Map(Object.entries({ Number: number, parseInt: number, parseFloat: number, Boolean: boolean }))

/** A literal that a variable holds can be changed through that variable, so only its type stays known. */
const loosened = (shape: Shape): Shape =>
  shape.source === undefined && !shape.label && (shape.type === 'object' || shape.type === 'array')
    ? { type: shape.type }
    : shape

const onlyFills = (parent: AnyNode | undefined) =>
  parent?.type === 'ReturnStatement' ||
  (parent?.type === 'MemberExpression' && /^(push|length)$/.test(keyOf(parent) ?? ''))

/** Works out the shape of each part of a script from the inside out, as a type checker does. */
class Inference {
  readonly reading: Reading
  readonly #shapes = new Map<AnyNode, Shape>()
  readonly #returns = new Map<AnyNode, Shape[]>()
  /** Lists that began empty, and so far have only been pushed to, measured and returned. */
  readonly #filling = new Set<Shape>()
  readonly #around: Surroundings
  readonly #names: Names | undefined
  #path: AnyNode[] = []

  constructor(tree: AnyNode, around: Surroundings, declares: boolean) {
    this.#around = around
    this.#names = declares ? new Names(tree) : undefined
    this.reading = {
      value: unknown,
      returns: [],
      throws: false,
      findsData: false,
      nodes: [],
      variables: [],
      unknownVariables: [],
      constantsAssigned: this.#names?.constantsAssigned ?? [],
      unknownFields: [],
      unknownMembers: [],
      unknownMethods: [],
      members: [],
      declared: () => this.#names?.all ?? [],
    }
    walk(tree, (node, path) => {
      this.#path = path
      const shape = this.#shapeOf(node)
      if (shape !== unknown) this.#shapes.set(node, shape)
      const parent = this.#path.at(-2)
      if (parent?.type === 'ForOfStatement' && parent.right === node && parent.left.type === 'VariableDeclaration') {
        this.#bind(parent.left.declarations[0]?.id, shape.element ?? derived(shape))
      }
    })
    this.reading.value = this.#of(tree)
  }

  #of(node: AnyNode | null | undefined): Shape {
    return (node && this.#shapes.get(node)) ?? unknown
  }

  #use(node: AnyNode, name: string) {
    return { node, name, guarded: isGuarded(this.#path) }
  }

  #shapeOf(node: AnyNode): Shape {
    switch (node.type) {
      case 'Identifier':
        return this.#variable(node)
      case 'MemberExpression':
        return this.#reference(node) ?? this.#member(node)
      case 'CallExpression':
        return this.#reference(node) ?? this.#call(node)
      case 'Literal':
        return literals[typeof node.value] ?? unknown
      case 'TemplateLiteral':
        return { type: 'string', source: this.#textSource(node.expressions) }
      case 'ObjectExpression':
        return this.#object(node)
      case 'ArrayExpression':
        return listOf(anyOf(node.elements.map((each) => this.#of(each))))
      case 'SpreadElement':
        return this.#of(node.argument).element ?? derived(this.#of(node.argument))
      case 'ChainExpression':
        return this.#of(node.expression)
      case 'AwaitExpression':
        return this.#of(node.argument)
      case 'ConditionalExpression':
        return either(this.#of(node.consequent), this.#of(node.alternate))
      case 'LogicalExpression':
        return either(this.#of(node.left), this.#of(node.right))
      case 'UnaryExpression':
        return node.operator === '!' ? boolean : '+-~'.includes(node.operator) ? number : unknown
      case 'BinaryExpression': {
        if (node.operator !== '+') return /^[-*/%|&^]|<<|>>/.test(node.operator) ? number : boolean
        const types = [this.#of(node.left).type, this.#of(node.right).type]
        if (types.every((type) => type === 'number')) return number
        return {
          type: types.includes('string') ? 'string' : undefined,
          source: this.#textSource([node.left, node.right]),
        }
      }
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        if (node.async || node.generator) return functionOf()
        return functionOf(
          node.body.type === 'BlockStatement' ? anyOf(this.#returns.get(node) ?? []) : this.#of(node.body),
        )
      case 'VariableDeclarator':
        if (node.init?.type === 'ArrayExpression' && node.init.elements.length === 0) {
          const list: Shape = { type: 'array' }
          this.#filling.add(list)
          this.#bind(node.id, list)
        } else if (node.init) this.#bind(node.id, loosened(this.#of(node.init)))
        return unknown
      case 'ReturnStatement': {
        const owner = this.#path.findLast(isFunction)
        const shape = this.#of(node.argument)
        if (owner) this.#returns.set(owner, [...(this.#returns.get(owner) ?? []), shape])
        else if (node.argument) this.reading.returns.push({ node: node.argument, shape })
        return unknown
      }
      case 'ThrowStatement':
        this.reading.throws = true
        return unknown
      default:
        return unknown
    }
  }

  /** The first node whose data goes into a text as text. */
  #textSource(parts: AnyNode[]): string | undefined {
    return parts.map((part) => this.#of(part)).find(({ source, type }) => source && type !== 'number')?.source
  }

  #bind(target: AnyNode | undefined, shape: Shape): void {
    if (target?.type === 'Identifier') {
      const binding = this.#names?.find(target.name, target.start)
      if (binding && !binding.reassigned) binding.shape = shape
    }
    for (const property of target?.type === 'ObjectPattern' ? target.properties : []) {
      if (property.type !== 'Property' || property.computed || property.key.type !== 'Identifier') continue
      const hasDefault = property.value.type === 'AssignmentPattern'
      if (!hasDefault) this.#bind(property.value, this.#field(property.key, shape, property.key.name))
    }
  }

  #variable(node: Identifier): Shape {
    const binding = this.#names?.find(node.name, node.start)
    if (binding?.shape && this.#filling.has(binding.shape) && !onlyFills(this.#path.at(-2))) {
      this.#filling.delete(binding.shape)
      binding.shape.element = unknown
    }
    if (binding) return binding.shape ?? unknown
    const shape = variable(node.name, this.#around)
    if (shape) this.reading.variables.push(node)
    else this.reading.unknownVariables.push(this.#use(node, node.name))
    return shape ?? unknown
  }

  #isGlobal(node: AnyNode): node is Identifier {
    return node.type === 'Identifier' && !this.#names?.find(node.name, node.start)
  }

  #reference(node: MemberExpression | CallExpression): Shape | undefined {
    const name = referenceIn(node)?.name
    const callee = node.type === 'CallExpression' ? node.callee : undefined
    if (name === undefined || (callee && !this.#isGlobal(callee))) return undefined
    const via = (callee?.name ?? '$node') as NodeUse['via']
    const parent = this.#path.at(-2)
    const member = parent?.type === 'MemberExpression' && parent.object === node ? keyOf(parent) : undefined
    this.reading.nodes.push({ ...this.#use(node, name), via, member })
    return nodeHandle(via, this.#around.output(name))
  }

  #member(node: MemberExpression): Shape {
    const on = this.#of(node.object)
    const key = keyOf(node)
    if (key === undefined) return on.element ?? derived(on)
    const parent = this.#path.at(-2)
    const call = parent?.type === 'CallExpression' && parent.callee === node ? parent : undefined
    this.reading.members.push({ node, name: key, on, call })
    const isUncalled = node.object.type === 'MemberExpression' && (on.returns?.label ?? on.returns?.element?.label)
    if (isUncalled && !(key in Function.prototype && key !== 'length')) {
      this.reading.unknownMembers.push({ node, name: key, guarded: false, on })
      return unknown
    }
    return call ? this.#method(node, on, key, call) : this.#field(node, on, key)
  }

  #field(node: AnyNode, on: Shape, key: string): Shape {
    const known = on.fields?.get(key)
    const isData = on.source !== undefined && !on.label
    if (isData && (known || !on.complete) && this.#path.at(-2)?.type !== 'MemberExpression')
      this.reading.findsData = true
    if (this.#names?.mayAdd(key) && !(known && on.label)) return derived(on)
    if (known) return known
    if (key === 'length' && (on.type === 'array' || on.type === 'string')) return number
    if (/^\d+$/.test(key) && (on.type === 'array' || on.type === 'string')) return on.element ?? derived(on)
    const isSure = on.type === 'object' ? on.complete : on.type && on.type !== 'function'
    if (!isSure || (on.type === 'date' && dateProperties.has(key)) || key in Object.prototype) return derived(on)
    // A method may be passed on uncalled, as in `list.push.apply(…)`.
    if (this.#path.length > 1 && on.type !== 'object' && methodsOf(on, false)?.[0]?.has(key)) return unknown
    const list = on.type === 'object' && !on.label ? this.reading.unknownFields : this.reading.unknownMembers
    list.push({ ...this.#use(node, key), on })
    return derived(on)
  }

  #method(node: MemberExpression, on: Shape, name: string, call: CallExpression): Shape {
    const [first, second] = call.arguments
    const element = on.element ?? derived(on)
    if (first && 'params' in first && visitsElements.has(name)) this.#bind(first.params[0], element)
    if (first && 'params' in first && name === 'reduce' && second) this.#bind(first.params[1], element)

    const own = on.fields?.get(name)
    if (own && (!own.type || own.type === 'function')) return own
    const fixed = this.#isGlobal(node.object) ? statics.get(node.object.name) : undefined
    const inExpression = this.#around.place === 'expression'
    // Code can put functions on its own objects in too many ways to follow.
    const isOwnObject = on.type === 'object' && on.source === undefined && !on.label
    const isOtherGlobal = this.#isGlobal(node.object) && /^[A-Z]/.test(node.object.name)
    const tables = fixed ? [fixed] : isOwnObject || isOtherGlobal ? undefined : methodsOf(on, inExpression)
    const returns = tables?.find((table) => table.has(name))?.get(name)
    if (tables && !returns && !this.#names?.mayAdd(name)) {
      this.reading.unknownMethods.push({
        ...this.#use(node, name),
        on: fixed ? { label: (node.object as Identifier).name } : on,
      })
    }
    return functionOf(returns)
  }

  #call(node: CallExpression): Shape {
    const { callee } = node
    const returns = this.#of(callee).returns ?? unknown
    if (callee.type !== 'MemberExpression') {
      if (!this.#isGlobal(callee)) return loosened(returns)
      if (callee.name === '$if') return either(this.#of(node.arguments[1]), this.#of(node.arguments[2]))
      if (callee.name === 'String') return { type: 'string', source: this.#textSource(node.arguments) }
      return conversions.get(callee.name) ?? unknown
    }
    const on = this.#of(callee.object)
    const name = keyOf(callee) ?? ''
    if (name === 'push' && this.#filling.has(on)) {
      on.element = anyOf([...(on.element ? [on.element] : []), ...node.arguments.map((each) => this.#of(each))])
    }
    if (name === 'map' && (on.type === 'array' || on.source)) return listOf(this.#of(node.arguments[0]).returns)
    if (on.type === 'array') {
      if (keepsElements.has(name)) return on
      if (picksElement.has(name)) return on.element ?? derived(on)
    }
    // A method's result may be a value of any kind, so it is no longer known to be plain data.
    return returns.type === 'string' && on.source !== undefined ? { ...returns, source: on.source } : returns
  }

  #object({ properties }: ObjectExpression): Shape {
    let shape = exactly({})
    let fields = new Map<string, Shape>()
    const flush = (over: Shape) => {
      shape = overlaid(overlaid(shape, exactly(fields)), over)
      fields = new Map()
    }
    for (const property of properties) {
      if (property.type === 'SpreadElement') {
        const spread = this.#of(property.argument)
        flush(this.#names ? { ...spread, complete: undefined, label: undefined } : spread)
        continue
      }
      const { key, computed, value } = property
      const name = key.type === 'Identifier' && !computed ? key.name : textOf(key)
      if (name === undefined) flush(unknown)
      else fields.set(name, this.#of(value))
    }
    return shape.complete && !shape.fields?.size ? exactly(fields) : overlaid(shape, exactly(fields))
  }
}

/** `source` is the snippet's text. Most expressions declare nothing, and are read in a single walk. */
export const readSnippet = (tree: AnyNode, source: string, around: Surroundings): Reading =>
  new Inference(tree, around, around.place !== 'expression' || /=>|function|[^=!<>]=[^=]/.test(source)).reading
