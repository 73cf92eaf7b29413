import { isRecord } from '../../../core/values.ts'
import { choicesOf, hasOpenChoices, isDecoration, type Property } from '../description.ts'
import { meets, type View } from '../view.ts'

/** A parameter that can be set once the action is chosen. */
export interface Field {
  property: Property
  /** What else must hold for n8n to read it, such as `sendBody` or `select=channel`. */
  when: string[]
}

type Test = { key: string; values: unknown[]; negated: boolean }

const testsOf = ({ displayOptions: { show = {}, hide = {} } = {} }: Property): Test[] => [
  ...Object.entries(show).map(([key, values]) => ({ key, values, negated: false })),
  ...Object.entries(hide).map(([key, values]) => ({ key, values, negated: true })),
]

const holds = (view: View, { key, values, negated }: Test) =>
  view.shows({ displayOptions: { [negated ? 'hide' : 'show']: { [key]: values } } })

const nameIn = (key: string) => (key[0] === '/' ? key.slice(1) : key)

/** The values that a deciding parameter can take, where they can be listed. */
function rangeOf(deciders: Field[]): unknown[] | undefined {
  const ranges = deciders.map(({ property }) => {
    if (property.type === 'boolean') return [true, false]
    return hasOpenChoices(property) ? [] : choicesOf(property).map(({ value }) => value)
  })
  return ranges.every((range) => range.length > 0) ? [...new Set<unknown>(ranges.flat())] : undefined
}

/** A test in words: empty where it always holds or only asks that something is filled in, undefined where it cannot. */
function inWords({ key, values, negated }: Test, deciders: Field[]): string | undefined {
  const range = rangeOf(deciders)
  if (!range) return ''
  const passing = range.filter((value) => meets(values, value) !== negated)
  const failing = range.filter((value) => !passing.includes(value))
  if (passing.length === 0) return undefined
  if (failing.length === 0) return ''
  if (typeof passing[0] === 'boolean') return `${passing[0] ? '' : 'not '}${nameIn(key)}`
  return failing.length < passing.length - 1
    ? `${nameIn(key)}≠${failing.join('|')}`
    : `${nameIn(key)}=${passing.join('|')}`
}

/**
 * The parameters of one level that some setting of the others would show. `settled` names those that are not free to
 * change, and `top` is the node's top level, which a nested condition may refer to.
 */
export function fieldsIn(view: View, settled: string[], top?: Field[]): Field[] {
  // Most declarations belong to other actions.
  const isRuledOut = ({ displayOptions: { show = {} } = {} }: Property) =>
    settled.some((key) => show[key] && !holds(view, { key, values: show[key], negated: false }))
  let fields: Field[] = [...view.declared.values()]
    .flat()
    .filter(
      (each) =>
        !isRuledOut(each) &&
        !isDecoration(each) &&
        each.type !== 'hidden' &&
        !each.isNodeSetting &&
        !settled.includes(each.name),
    )
    .map((property) => ({ property, when: [] }))
  // Dropping a parameter can settle one that depends on it, so this runs until nothing more drops out.
  for (let count = -1; count !== fields.length; ) {
    count = fields.length
    const before = fields
    fields = before.flatMap(({ property }) => {
      const when = new Set<string>()
      for (const test of testsOf(property)) {
        const name = nameIn(test.key)
        const deciders = (name === test.key ? before : (top ?? before)).filter((each) => each.property.name === name)
        const words = deciders.length > 0 ? inWords(test, deciders) : holds(view, test) ? '' : undefined
        if (words === undefined) return []
        if (words) when.add(words)
      }
      return [{ property, when: [...when] }]
    })
  }
  // Of two declarations that show together, n8n reads the later.
  return [...new Map(fields.map((field) => [`${field.property.name} ${field.when}`, field])).values()]
}

/** Whether a value is what the editor leaves in a parameter that nobody has filled in. */
export function isBlank(value: unknown): boolean {
  if (isRecord(value)) return 'mode' in value ? !value.value : Object.keys(value).length === 0
  return value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0)
}
