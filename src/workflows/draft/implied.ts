import { isDeepStrictEqual } from 'node:util'
import type { Property } from '../catalog/description.ts'
import { overrides } from '../catalog/overrides.ts'
import { meets, type View } from '../catalog/view.ts'
import { type Fields, isFields, Literal, pickFields } from './values.ts'

export type ViewOf = (fields: Fields) => View

/** What a node does is never guessed from its parameters. */
const stated = new Set(['resource', 'operation'])

/** The unwritten switches that would show a property, where each has just one value that does. */
function switchesFor(property: Property, fields: Fields, viewOf: ViewOf, depth = 0): Fields | undefined {
  const view = viewOf(fields)
  if (view.shows(property)) return {}
  const switches: Fields = {}
  for (const [name, values] of Object.entries(property.displayOptions?.show ?? {})) {
    if (view.shows({ displayOptions: { show: { [name]: values } } })) continue
    const declared = view.declared.get(name) ?? []
    if (declared.length === 0) {
      // A condition on the version or on another level may hold once the rest do.
      if (name[0] === '@') return undefined
      continue
    }
    if (stated.has(name) || !declared.every(({ type }) => type === 'boolean' || type === 'options')) return undefined
    if (name in fields || declared.some((each) => meets(values, each.default))) continue
    if (values.length > 1 || isFields(values[0])) return undefined
    switches[name] = values[0]
  }
  for (const name of depth < 2 ? Object.keys(switches) : []) {
    Object.assign(switches, soleWay(name, { ...fields, ...switches }, viewOf, depth + 1))
  }
  return viewOf({ ...fields, ...switches }).shows(property) ? switches : undefined
}

function soleWay(name: string, fields: Fields, viewOf: ViewOf, depth = 0): Fields | undefined {
  const view = viewOf(fields)
  const override = overrides.find((each) => each.name === name)
  if (override && !(override.by in fields) && view.value(override.by) === override.automatic) {
    return { [override.by]: override.manual }
  }
  if (view.property(name)) return undefined
  const declared = view.declared.get(name) ?? []
  const fitting = declared.filter(({ type }) => typeof fields[name] !== 'object' || type !== 'string')
  const [way, ...others] = fitting.flatMap<Fields>((property) => switchesFor(property, fields, viewOf, depth) ?? [])
  return others.every((other) => isDeepStrictEqual(other, way)) ? way : undefined
}

/** Adds the switches that written parameters need, as `jsonBody` needs `sendBody`. None is added that hides another. */
export function withImplied(written: Fields, viewOf: ViewOf): Fields {
  let fields = written
  for (const name of Object.keys(written)) {
    const way = written[name] instanceof Literal ? undefined : soleWay(name, fields, viewOf)
    if (!way) continue
    const [before, after] = [viewOf(fields), viewOf({ ...way, ...fields })]
    if (Object.keys(fields).every((key) => !before.property(key) || after.property(key))) fields = { ...way, ...fields }
  }
  return fields
}

/** The reverse. A parameter that is stored hidden is tagged `!literal`, which implies nothing. */
export function withoutImplied(short: Fields, stored: Fields, viewOf: ViewOf): Fields {
  const view = viewOf(short)
  const whole = { ...short }
  for (const name of Object.keys(short)) if (soleWay(name, short, viewOf)) whole[name] = new Literal(stored[name])
  let fields = whole
  for (const name of Object.keys(whole)) {
    const type = view.property(name)?.type
    if (stated.has(name) || (type !== 'boolean' && type !== 'options')) continue
    const fewer = pickFields(fields, (_, key) => key !== name)
    if (isDeepStrictEqual(withImplied(fewer, viewOf), whole)) fields = fewer
  }
  return fields
}
