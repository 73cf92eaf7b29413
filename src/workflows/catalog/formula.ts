import { type AnyNode, type Function as FunctionNode, type Pattern, parseExpressionAt } from 'acorn'

/*
 * Some nodes work out their inputs and outputs in JavaScript. A description is data from a package that Flowjig never
 * installs, so that code is interpreted here: it reaches its own values and the methods below, and nothing else.
 */

// biome-ignore lint/suspicious/noExplicitAny: the interpreted program is untyped
type Value = any
type Variables = Record<string, Value>

const maxSteps = 100_000
const maxLength = 10_000

const methods = {
  list: new Set('map filter includes push unshift some every find findIndex forEach indexOf slice concat'.split(' ')),
  text: new Set('includes startsWith endsWith split trim toLowerCase toUpperCase toString slice'.split(' ')),
}

const builtIns: Variables = {
  undefined,
  String: (value: Value) => String(value),
  Array: {
    isArray: (value: Value) => Array.isArray(value),
    from({ length }: Value, each: Value) {
      if (!(Number(length) <= maxLength)) throw new Error('The length is unknown or too great.')
      return Array.from({ length }, each)
    },
  },
  Object: { keys: (value: Value) => Object.keys(value) },
}

const operators: Record<string, (left: Value, right: Value) => Value> = {
  '===': (left, right) => left === right,
  '!==': (left, right) => left !== right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  in: (left, right) => Object.hasOwn(right, left),
}

function unsupported(what: string): never {
  throw new Error(`${what} is not supported.`)
}

const own = (object: Value, key: Value) => (Object.hasOwn(object, key) ? object[key] : undefined)

class Run {
  #steps = 0

  /** A list that holds the returned value, if the statement returned. */
  statement(node: AnyNode, scope: Variables): [Value] | undefined {
    switch (node.type) {
      case 'BlockStatement': {
        const inner = Object.create(scope)
        for (const each of node.body) {
          if (each.type === 'FunctionDeclaration') inner[each.id.name] = this.closure(each, inner)
        }
        for (const each of node.body) {
          const returned = this.statement(each, inner)
          if (returned) return returned
        }
        return undefined
      }
      case 'VariableDeclaration':
        for (const { id, init } of node.declarations) this.bind(id, init ? this.value(init, scope) : undefined, scope)
        return undefined
      case 'IfStatement': {
        const branch = this.value(node.test, scope) ? node.consequent : node.alternate
        return branch ? this.statement(branch, scope) : undefined
      }
      case 'ReturnStatement':
        return [node.argument ? this.value(node.argument, scope) : undefined]
      case 'ExpressionStatement':
        this.value(node.expression, scope)
        return undefined
      case 'FunctionDeclaration':
      case 'EmptyStatement':
        return undefined
      default:
        return unsupported(node.type)
    }
  }

  value(node: AnyNode, scope: Variables): Value {
    const value = this.evaluate(node, scope)
    const length = typeof value === 'string' || Array.isArray(value) ? value.length : 0
    if (++this.#steps > maxSteps || length > maxLength) throw new Error('The formula does too much.')
    return value
  }

  evaluate(node: AnyNode, scope: Variables): Value {
    switch (node.type) {
      case 'Literal':
        return node.regex ? unsupported('A regular expression') : node.value
      case 'Identifier':
        return node.name in scope ? scope[node.name] : unsupported(node.name)
      case 'TemplateLiteral': {
        const values = this.list(node.expressions, scope)
        return node.quasis.map(({ value, tail }, at) => value.cooked + (tail ? '' : String(values[at]))).join('')
      }
      case 'ArrayExpression':
        return this.list(node.elements, scope)
      case 'ObjectExpression':
        return Object.fromEntries(
          node.properties.flatMap((each) =>
            each.type === 'Property'
              ? [[this.key(each.key, each.computed, scope), this.value(each.value, scope)]]
              : Object.entries(this.value(each.argument, scope) ?? {}),
          ),
        )
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return this.closure(node, scope)
      case 'ChainExpression':
        return this.value(node.expression, scope)
      case 'MemberExpression':
        return own(this.value(node.object, scope) ?? {}, this.key(node.property, node.computed, scope))
      case 'CallExpression':
        return this.call(node.callee, this.list(node.arguments, scope), scope)
      case 'ConditionalExpression':
        return this.value(this.value(node.test, scope) ? node.consequent : node.alternate, scope)
      case 'LogicalExpression': {
        const left = this.value(node.left, scope)
        const settled = { '&&': !left, '||': left, '??': left !== undefined && left !== null }[node.operator]
        return settled ? left : this.value(node.right, scope)
      }
      case 'BinaryExpression': {
        const operator = operators[node.operator] ?? unsupported(node.operator)
        return operator(this.value(node.left, scope), this.value(node.right, scope))
      }
      case 'UnaryExpression': {
        const value = this.value(node.argument, scope)
        if (node.operator === 'typeof') return typeof value
        // Some releases' build writes `undefined` as `void 0`.
        if (node.operator === 'void') return undefined
        return node.operator === '!' ? !value : node.operator === '-' ? -value : unsupported(node.operator)
      }
      case 'AssignmentExpression':
        return node.operator === '='
          ? this.assign(node.left, this.value(node.right, scope), scope)
          : unsupported(node.operator)
      default:
        return unsupported(node.type)
    }
  }

  list(nodes: (AnyNode | null)[], scope: Variables): Value[] {
    return nodes.flatMap((node) =>
      node?.type === 'SpreadElement' ? this.value(node.argument, scope) : [node && this.value(node, scope)],
    )
  }

  key(node: AnyNode, computed: boolean, scope: Variables): string {
    return !computed && node.type === 'Identifier' ? node.name : String(this.value(node, scope))
  }

  call(callee: AnyNode, values: Value[], scope: Variables): Value {
    if (callee.type !== 'MemberExpression') return this.value(callee, scope)(...values)
    const target = this.value(callee.object, scope)
    if (target === undefined || target === null) return undefined
    const name = this.key(callee.property, callee.computed, scope)
    if (typeof target === 'object' && !Array.isArray(target)) return own(target, name)(...values)
    const allowed = Array.isArray(target) ? methods.list : methods.text
    return allowed.has(name) && typeof target !== 'function' ? target[name](...values) : unsupported(name)
  }

  closure({ params, body }: FunctionNode, scope: Variables): (...values: Value[]) => Value {
    return (...values) => {
      const inner = Object.create(scope)
      for (const [at, pattern] of params.entries()) this.bind(pattern, values[at], inner)
      return body.type === 'BlockStatement' ? this.statement(body, inner)?.[0] : this.value(body, inner)
    }
  }

  bind(pattern: Pattern, value: Value, scope: Variables): void {
    if (pattern.type === 'Identifier') scope[pattern.name] = value
    else if (pattern.type === 'AssignmentPattern') {
      this.bind(pattern.left, value === undefined ? this.value(pattern.right, scope) : value, scope)
    } else if (pattern.type === 'ObjectPattern') {
      for (const each of pattern.properties) {
        if (each.type !== 'Property') unsupported(each.type)
        this.bind(each.value, own(value, this.key(each.key, each.computed, scope)), scope)
      }
    } else unsupported(pattern.type)
  }

  assign(target: Pattern, value: Value, scope: Variables): void {
    if (target.type === 'MemberExpression') {
      const object = this.value(target.object, scope)
      if (!isPlain(object)) unsupported('This assignment')
      const key = this.key(target.property, target.computed, scope)
      Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
    } else if (target.type === 'Identifier') {
      let owner = scope
      while (!Object.hasOwn(owner, target.name)) owner = Object.getPrototypeOf(owner)
      owner[target.name] = value
    } else unsupported(target.type)
  }
}

const isPlain = (value: Value) => typeof value === 'object' && !Array.isArray(value) && !Object.isFrozen(value)

for (const each of Object.values(builtIns)) Object.freeze(each)

/** Compiles `={{ … }}`. The result is undefined where the formula fails or uses more of JavaScript than is here. */
export function formula(text: string): (variables: Variables) => unknown {
  let tree: AnyNode | undefined
  return (variables) => {
    try {
      tree ??= parseExpressionAt(text, text.indexOf('{{') + 2, { ecmaVersion: 'latest' })
      // A copy, so that the formula cannot change the workflow.
      const scope = Object.assign(Object.create(null), builtIns, JSON.parse(JSON.stringify(variables)))
      return new Run().value(tree, scope)
    } catch {
      return undefined
    }
  }
}
