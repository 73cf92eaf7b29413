import { isRecord } from '../../core/values.ts'
import { assign, made, names, type Output, option, type Producer, records } from './producer.ts'
import { derived, exactly, fieldOf, type Shape, unknown, withoutField } from './shape.ts'

/** Set converts each value to the type that is chosen for it. */
function converted(value: Shape, type: unknown): Shape {
  if (type === 'string' || type === 'number' || type === 'boolean') return { type, source: value.source }
  if (type !== 'array' && type !== 'object') return derived(value)
  return value.type === type ? value : derived(value)
}

function kept(node: Producer): Shape {
  const { view, version, input } = node
  const include = version >= 3.3 && !view.value('includeOtherFields') ? 'none' : view.value('include')
  if (include === 'none') return made(node, {})
  if (include === 'except') return (names(view.value('excludeFields')) ?? []).reduce(withoutField, input())
  const selected = include === 'selected' && names(view.value('includeFields'))
  if (!selected) return input()
  return assign(
    made(node, {}),
    selected.map((path) => [path.split('.').pop(), path.split('.').reduce(fieldOf, input())]),
  )
}

export const set: Output = (node) => {
  const { view, version, shapeOf } = node
  const dotted = option(node, 'dotNotation') !== false
  if (version < 3) {
    const values = ['boolean', 'number', 'string'].flatMap((group) => records(view.value('values'), group))
    const base = view.value('keepOnlySet') ? made(node, {}) : node.input()
    return assign(
      base,
      values.map(({ name = 'propertyName', value }) => [name, shapeOf(value)]),
      dotted,
    )
  }
  if (view.value('mode') !== 'manual') {
    const { fields, complete } = jsonShape(view.value('jsonOutput'), node)
    return fields && complete ? assign(kept(node), [...fields], dotted) : undefined
  }
  const entries =
    version < 3.3
      ? records(view.value('fields'), 'values').map(({ name, type = 'stringValue', ...entry }) => ({
          name,
          type: String(type).replace('Value', ''),
          value: entry[String(type)],
        }))
      : records(view.value('assignments'), 'assignments')
  return assign(
    kept(node),
    entries.map(({ name, type, value }) => [name, converted(shapeOf(value), type)]),
    dotted,
  )
}

function literalShape(value: unknown, blank: Shape): Shape {
  if (!isRecord(value)) return blank
  return exactly(new Map(Object.entries(value).map(([key, each]) => [key, literalShape(each, blank)])), blank)
}

/** The keys of JSON that is typed into a parameter. What its expressions give is unknown. */
function jsonShape(value: unknown, { name, shapeOf }: Producer): Shape {
  if (typeof value !== 'string') return literalShape(value, unknown)
  if (/^=\s*\{\{/.test(value)) return shapeOf(value)
  const hole = '4815162342'
  try {
    const shape = literalShape(JSON.parse(value.replace(/^=/, '').replace(/\{\{.*?\}\}/gs, hole)), { source: name })
    return [...(shape.fields?.keys() ?? [])].some((key) => key.includes(hole)) ? unknown : shape
  } catch {
    return unknown
  }
}
