import { isDeepStrictEqual } from 'node:util'
import type { Property } from '../catalog/description.ts'
import type { NodeType } from '../catalog/node-type.ts'
import type { View } from '../catalog/view.ts'
import { codeParameters } from '../script/parse.ts'
import { assignments } from './forms/assignments.ts'
import { conditions } from './forms/conditions.ts'
import type { Form, Place } from './forms/form.ts'
import { withGroup, withoutGroup } from './forms/groups.ts'
import { locator } from './forms/locator.ts'
import { mapper } from './forms/mapper.ts'
import { jsonText, withoutPrefixes, withPrefixes } from './forms/text.ts'
import { type ViewOf, withImplied, withoutImplied } from './implied.ts'
import { noteType } from './notes.ts'
import type { Path } from './spots.ts'
import { type Fields, isFields, Literal, mapFields, pickFields, untagged } from './values.ts'

const same = (value: unknown) => value

/** Text that the node reads itself, as code, SQL and HTML templates are: its `{{ }}` takes no `=`. */
const verbatim: Form = { expand: untagged, shorten: same, essence: same }
const text: Form = { expand: withPrefixes, shorten: withoutPrefixes, essence: same }
const json: Form = {
  ...text,
  expand: (written) => (isFields(written) || Array.isArray(written) ? jsonText(written) : withPrefixes(written)),
}

const forms: Record<string, Form> = {
  filter: conditions,
  assignmentCollection: assignments,
  resourceLocator: locator,
  workflowSelector: locator,
  resourceMapper: mapper,
  json,
}

/** A parameter that does not show keeps its short form too, so that the rules can say why it is hidden. */
const propertyIn = (view: View | undefined, name: string) => view?.property(name) ?? view?.declared.get(name)?.[0]

interface Walk {
  node: Place['node']
  root: Fields
  complain(message: string, path: Path): void
}

function formOf(name: string, property: Property | undefined, { node }: Walk): Form {
  const isText = property?.type === 'string' && (property.noDataExpression || node.type === noteType)
  return isText || codeParameters.has(name) ? verbatim : (forms[property?.type ?? ''] ?? text)
}

/** Applies `level` to each set of fields inside a collection. Undefined for any other value. */
function descend(
  value: unknown,
  property: Property | undefined,
  view: View | undefined,
  level: (fields: Fields, viewOf: ViewOf, steps: Path) => Fields,
  other: (value: unknown) => unknown,
): Fields | undefined {
  if (!view || !property || !isFields(value)) return undefined
  const enter = (entry: unknown, steps: Path, group?: string) =>
    isFields(entry) ? level(entry, (fields) => view.inside(property, fields, group), steps) : other(entry)
  if (property.type === 'collection') return enter(value, []) as Fields
  if (property.type !== 'fixedCollection') return undefined
  return mapFields(value, (entries, group) =>
    Array.isArray(entries)
      ? entries.map((entry, index) => enter(entry, [group, index], group))
      : enter(entries, [group], group),
  )
}

function expandLevel(given: Fields, viewOf: ViewOf | undefined, walk: Walk, path: Path): Fields {
  const fields = viewOf ? withImplied(given, viewOf) : given
  const view = viewOf?.(fields)
  return mapFields(fields, (written, name) => {
    if (written instanceof Literal || written === null) return untagged(written)
    const property = propertyIn(view, name)
    const value = property ? withGroup(written, property) : written
    const level = (inner: Fields, within: ViewOf, steps: Path) =>
      expandLevel(inner, within, walk, [...path, name, ...steps])
    const complain = (message: string) => walk.complain(message, [...path, name])
    return (
      descend(value, property, view, level, withPrefixes) ??
      formOf(name, property, walk).expand(value, { ...walk, property: property as Property, complain })
    )
  })
}

function isDefault(value: unknown, property: Property | undefined): boolean {
  if (property?.type !== 'resourceLocator') return property !== undefined && isDeepStrictEqual(value, property.default)
  return isDeepStrictEqual(locator.essence(value), locator.essence({ __rl: true, ...Object(property.default) }))
}

function shortenLevel(fields: Fields, viewOf: ViewOf | undefined, walk: Walk, sparse: boolean): Fields {
  const view = viewOf?.(fields)
  // In a collection, an option that is set to its default still differs from one that is left out.
  const set = pickFields(
    fields,
    (value, name) => value !== undefined && (sparse || !isDefault(value, view?.property(name))),
  )
  const shortened = mapFields(set, (stored, name) => {
    if (stored === null) return stored
    const property = propertyIn(view, name)
    const level = (inner: Fields, within: ViewOf) => shortenLevel(inner, within, walk, property?.type === 'collection')
    const nested = descend(stored, property, view, level, withoutPrefixes)
    if (property && (nested || property.type === 'fixedCollection')) {
      const ways = nested ? withoutGroup(nested, property) : []
      return ways.find((way) => isDeepStrictEqual(withGroup(way, property), nested)) ?? new Literal(stored)
    }
    const form = formOf(name, property, walk)
    let readable = true
    const complain = () => {
      readable = false
    }
    const place = { ...walk, property: property as Property, complain }
    const short = form.shorten(stored, place)
    const back = short instanceof Literal ? stored : form.expand(short, place)
    return readable && isDeepStrictEqual(form.essence(back), form.essence(stored)) ? short : new Literal(stored)
  })
  return viewOf ? withoutImplied(shortened, fields, viewOf) : shortened
}

/** A node's parameters as n8n stores them, from the way that a draft writes them. */
export const expandParameters = (
  node: Place['node'],
  written: Fields,
  type: NodeType | undefined,
  complain: Walk['complain'],
): Fields => expandLevel(written, type && ((fields) => type.view(fields)), { node, root: written, complain }, [])

/** The reverse, without default values. */
export const shortenParameters = (node: Place['node'], stored: Fields, type: NodeType | undefined): Fields =>
  shortenLevel(stored, type && ((fields) => type.view(fields)), { node, root: stored, complain() {} }, false)
