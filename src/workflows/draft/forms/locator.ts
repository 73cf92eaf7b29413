import type { Property } from '../../catalog/description.ts'
import { type Fields, isFields, pickFields } from '../values.ts'
import type { Form, Place } from './form.ts'
import { withoutPrefixes, withPrefixes } from './text.ts'

/** The mode that a bare value is in: a URL by its scheme, an id where it fits, and else a name. */
function modeOf(value: unknown, { modes = [] }: Property): string {
  const text = String(value)
  const mode = (name: string) => modes.find((each) => each.name === name)
  if (/^=?https?:/.test(text) && mode('url')) return 'url'
  const fitsId = mode('id')?.validation?.every(({ properties }) => new RegExp(`^(?:${properties.regex})$`).test(text))
  if (mode('name') && !text.startsWith('=') && (!fitsId || !/\d/.test(text) || text.startsWith('#'))) return 'name'
  return (mode('id') ?? modes.find(({ type }) => type !== 'list') ?? modes[0])?.name ?? 'id'
}

function expand(written: unknown, { property }: Place): unknown {
  const given = withPrefixes(written)
  if (typeof given === 'string' || typeof given === 'number') {
    return { __rl: true, mode: modeOf(given, property), value: String(given) }
  }
  if (!isFields(given)) return given
  if ('mode' in given || 'value' in given) return { __rl: true, mode: modeOf(given.value, property), ...given }
  const { label, ...rest } = given
  const [[mode, value] = [], other] = Object.entries(rest)
  if (mode === undefined || other) return given
  const typed = typeof value === 'number' && mode !== 'list' ? String(value) : value
  return { __rl: true, mode, value: typed, ...(label !== undefined && { cachedResultName: label }) }
}

const essence = (stored: unknown) =>
  isFields(stored)
    ? pickFields(stored, (value, key) => key !== 'cachedResultUrl' && (value || key !== 'cachedResultName'))
    : stored

/** A channel, a sheet, a model: whatever n8n's editor lets one pick from a list, or name by id or URL. */
export const locator: Form = {
  expand,
  essence,
  shorten(stored, { property }) {
    if (!isFields(stored)) return withoutPrefixes(stored)
    const { __rl: _, ...long } = essence(stored) as Fields
    const { mode, value, cachedResultName: label, ...rest } = long
    if (Object.keys(rest).length > 0 || (typeof value !== 'string' && mode !== 'list')) return withoutPrefixes(long)
    const bare = label === undefined && typeof value === 'string' && mode === modeOf(value, property)
    return withoutPrefixes(bare ? value : { [String(mode)]: value, ...(label !== undefined && { label }) })
  },
}
