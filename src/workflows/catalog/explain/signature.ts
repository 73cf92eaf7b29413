import { isRecord } from '../../../core/values.ts'
import type { Action } from '../actions.ts'
import { choicesOf, groupsOf, hasOpenChoices, type OutputSchema, type Property } from '../description.ts'
import type { NodeType } from '../node-type.ts'
import type { View } from '../view.ts'
import { type Field, fieldsIn, isBlank } from './fields.ts'

/** How much is said of what is inside a parameter, from most to least. */
const details = [
  { types: true, names: Infinity, choices: Infinity },
  { types: true, names: Infinity, choices: 16 },
  { types: false, names: 40, choices: 16 },
  { types: false, names: 6, choices: 12 },
  { types: false, names: 0, choices: 8 },
] as const
type Detail = (typeof details)[number]

const longestSignature = 1800

const typeWords: Record<string, string> = {
  boolean: 'bool',
  dateTime: 'date',
  filter: 'conditions',
  assignmentCollection: '{field: value}',
  workflowSelector: 'workflow id',
  credentialsSelect: 'credential type',
}

const capped = (list: string[], most: number) =>
  list.length > most + 1 || most === 0 ? [...list.slice(0, most), '…'] : list

class Writer {
  readonly #detail: Detail
  readonly #top: Field[]

  constructor(detail: Detail, top: Field[]) {
    this.#detail = detail
    this.#top = top
  }

  /** `name*: type`, where text goes without saying and `*` marks what must be given. */
  field(property: Property, view: View, optional = false): string {
    // An option that is left out does not get the default that the editor offers for it.
    const type = this.#type(
      optional && property.type !== 'options' ? { ...property, default: undefined } : property,
      view,
    )
    const needed = property.required && (isBlank(property.default) || property.type === 'resourceMapper')
    return `${property.name}${needed ? '*' : ''}${type && `: ${type}`}`
  }

  #type(property: Property, view: View): string {
    const { type, typeOptions, default: usual } = property
    const many = (inner: string) => (typeOptions?.multipleValues ? `[${inner || 'text'}]` : inner)
    if (type === 'collection') return many(this.#level(view.inside(property, {}), true))
    if (type === 'fixedCollection') {
      const groups = groupsOf(property).map(({ name }) => [name, many(this.#level(view.inside(property, {}, name)))])
      if (groups.length === 1) return groups[0]?.[1] ?? ''
      const shown = groups.map(([name, inner]) => (this.#detail.types ? `${name}: ${inner}` : `${name}: …`))
      return `{${capped(shown, this.#detail.names).join(', ')}}`
    }
    if (type === 'resourceLocator') {
      const modes = (property.modes ?? []).map(({ name }) => name).filter((name) => name !== 'list')
      return `<${modes.join('|') || 'list'}>${isRecord(usual) && usual.value ? `=${usual.value}` : ''}`
    }
    if (type === 'resourceMapper') {
      const matches = /update|upsert/.test(typeOptions?.resourceMapper?.mode ?? '')
      return `{column: value${matches ? ', matchingColumns: [column]' : ''}}${matches ? '' : '|auto'}`
    }
    if (type === 'options' || type === 'multiOptions') {
      const values = choicesOf(property)
        .filter(
          (choice) =>
            view.shows(choice) || Object.keys(choice.displayOptions?.show ?? {}).some((key) => key[0] !== '@'),
        )
        .map(({ value }) => value)
      if (type === 'options' && values.length > 7 && values.every((value, at) => value === Number(values[0]) + at))
        return `${values[0]}..${values.at(-1)}`
      const ordered = [...new Set([...values.filter((value) => value === usual), ...values])]
      const listed = capped(
        ordered.map((value) => (/^$|[,|;\n]|^ /.test(String(value)) ? JSON.stringify(value) : String(value))),
        this.#detail.choices,
      )
      const choices = hasOpenChoices(property) || values.length === 0 ? 'name or id' : listed.join('|')
      return type === 'multiOptions' ? `[${choices}]` : choices
    }
    if (property.requiresDataPath) return many(property.requiresDataPath === 'single' ? 'field' : 'fields')
    const word = typeWords[type] ?? (type === 'number' || type === 'json' ? type : '')
    const isWorthSaying = usual && typeof usual !== 'object' && String(usual).length <= 16 && type !== 'json'
    return many(isWorthSaying ? `${word || 'text'}=${usual}` : word)
  }

  #level(view: View, optional = false): string {
    const fields = fieldsIn(view, [], this.#top)
    const entries = fields.map(({ property, when }) => {
      if (optional && !this.#detail.types) return property.name + (property.type.endsWith('ollection') ? ': …' : '')
      const text = this.field(property, view, optional)
      const isAlone = fields.filter((other) => other.property.name === property.name).length === 1
      return this.#detail.types && isAlone && when.length > 0 ? `${text} (if ${when.at(-1)})` : text
    })
    return `{${capped([...new Set(entries)], this.#detail.names).join(', ')}}`
  }
}

/** Leaves out each condition that holds by default and that another of the conditions depends on. */
function telling(when: string[], fields: Field[], view: View): string[] {
  const nameOf = (condition: string) => condition.replace(/^not |[=≠].*/g, '')
  const implied = when.flatMap((each) => fields.find(({ property }) => property.name === nameOf(each))?.when ?? [])
  const byDefault = (each: string) => {
    const usual = fields.find(({ property }) => property.name === nameOf(each))?.property.default
    return each === `${nameOf(each)}=${usual}` || (each === `not ${nameOf(each)}` && !view.value(nameOf(each)))
  }
  return when
    .filter((each) => !(implied.includes(each) && byDefault(each)))
    .sort((a, b) => Number(implied.includes(b)) - Number(implied.includes(a)))
}

export interface Signature {
  lines: string[]
  /** The parameters whose inside did not fit. */
  cut(): string[]
}

interface Fit {
  /** About how many characters it may take. What gives way is the inside of the longest collections. */
  room: number
  /** The levels of detail to choose between. */
  levels: [most: number, least: number]
  /** Parameters to take as they are, and so to leave out with all that depends on changing them. */
  settled?: string[]
  only?: string
}

/** The parameters of one action, with a line for each setting that brings more of them. */
export function signatureOf(node: NodeType, action: Action, { room, levels, settled = [], only }: Fit): Signature {
  const view = node.view(action.parameters)
  const top = fieldsIn(view, [...Object.keys(action.parameters), ...settled])
  const write = (property: Property, level: number) => new Writer(details[level] as Detail, top).field(property, view)
  const rank = ({ property }: Field) => (property.type === 'collection' ? 2 : property.required ? 0 : 1)
  const entries = top
    .filter(({ property }) => !only || property.name === only)
    .sort(
      (a, b) => Number(a.when.length > 0) - Number(b.when.length > 0) || (a.when.length > 0 ? 0 : rank(a) - rank(b)),
    )
    .map(({ property, when }) => ({
      property,
      when: telling(when, top, view),
      level: levels[0],
      text: write(property, levels[0]),
    }))
  const lines = () => {
    const groups = new Map<string, Map<string, string[]>>()
    for (const {
      when: [first = '', ...rest],
      text,
    } of entries) {
      const group = groups.get(first) ?? new Map<string, string[]>()
      groups.set(first, group.set(text, [...(group.get(text) ?? []), rest.join(', ')]))
    }
    return [...groups].map(([first, group]) => {
      const texts = [...group].map(([text, ways]) => (ways.includes('') ? text : `${text} (if ${ways.join(' or ')})`))
      return `${first && `if ${first} → `}${texts.join('; ')}`
    })
  }
  // A list such as a Switch's rules is the point of its node, and a bag of options is not.
  const weight = ({ property, text, level }: (typeof entries)[number]) =>
    level < levels[1] && text.length > 60 ? text.length * (property.type === 'collection' ? 3 : 1) : 0
  while (lines().join('\n').length > room) {
    const longest = entries.reduce((a, b) => (weight(b) > weight(a) ? b : a))
    if (weight(longest) === 0) break
    longest.text = write(longest.property, ++longest.level)
  }
  const cut = () =>
    capped(
      [
        ...new Set(
          entries.filter(({ property, text }) => text !== write(property, 0)).map(({ property }) => property.name),
        ),
      ],
      8,
    )
  // One node, uProc, has a setting with hundreds of choices, each with parameters of its own.
  let length = 0
  const kept = lines().filter((line, at) => {
    length += line.length
    return at === 0 || only || length <= longestSignature
  })
  return { lines: kept.length < lines().length ? [...kept, '…'] : kept, cut }
}

/** An output item's fields, as deep as fits in about `room` characters. Types other than text are named. */
export function shapeOf(schema: OutputSchema, room: number): string {
  const write = ({ type, properties, items }: OutputSchema, depth: number, most = Infinity): string => {
    if (type === 'array') return `[${items ? write(items, depth) : ''}]`
    if (!properties)
      return type === 'integer' || type === 'number'
        ? 'number'
        : type === 'boolean'
          ? 'bool'
          : type === 'object'
            ? '{}'
            : ''
    const fields =
      depth === 0
        ? []
        : Object.entries(properties).map(([name, inner]) => [name, write(inner, depth - 1)].filter(Boolean).join(': '))
    return `{${capped(fields, depth === 0 ? 0 : most).join(', ')}}`
  }
  const flat = write(schema, 1)
  const count = Object.keys(schema.properties ?? {}).length
  return (
    [4, 2, 1].map((depth) => write(schema, depth)).find((text) => text.length <= room) ??
    write(schema, 1, Math.ceil((count * room) / flat.length))
  )
}
