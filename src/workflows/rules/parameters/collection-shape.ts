import type { Catalog } from '../../catalog/catalog.ts'
import { type Group, groupsOf, isRecord } from '../../catalog/description.ts'
import { renameKey, setTo } from '../fixes.ts'
import { isEmpty } from '../literal.ts'
import { versionAdvice } from '../nodes/versions.ts'
import { type Place, type Report, type Rule, within } from '../rule.ts'
import { listed, quote, respelt } from '../suggest.ts'
import type { Declared, Value } from '../values.ts'

function sample({ name, values }: Group, many: unknown): string {
  const entry = `{ ${listed([...new Set(values.map((each) => each.name))], 5)} }`
  return `{ ${name}: ${many ? `[${entry}]` : entry} }`
}

/** The only group that has all the keys of these entries. */
function groupOf(entries: unknown[], groups: Group[]): Group | undefined {
  if (!entries.every(isRecord)) return undefined
  const keys = entries.flatMap((entry) => Object.keys(entry))
  const [only, other] = groups.filter(({ values }) => keys.every((key) => values.some(({ name }) => name === key)))
  return other ? undefined : only
}

/** Checks what should be one object or, if `many`, a list of objects. */
function checkEntries(
  place: Place,
  holder: Value['holder'],
  key: string | number,
  many: unknown,
  report: Report,
): void {
  const given = holder[key]
  if (many && Array.isArray(given)) {
    const at = given.findIndex((entry) => !isRecord(entry))
    if (at >= 0) report(within(place, at), `Each entry of ${key} must be an object, not ${quote(given[at])}.`)
  } else if (many) {
    // An object keyed by number is a list that lost its brackets on the way.
    const numbered = isRecord(given) && Object.keys(given).every((each) => /^\d+$/.test(each))
    const entries = numbered ? Object.values(given) : [given]
    report(place, `${key} must be a list, not ${quote(given)}. Put each entry in [ ].`, {
      fix: entries.every(isRecord) ? setTo(holder, key, entries, `Made ${key} a list.`) : undefined,
    })
  } else if (!isRecord(given) && !isEmpty(given)) {
    const lone = Array.isArray(given) && given.length === 1 && isRecord(given[0])
    report(place, `${key} must be one object, written out, not ${quote(given)}.`, {
      fix: lone ? setTo(holder, key, given[0], `Took ${key} out of its list.`) : undefined,
    })
  }
}

function checkGroups(value: Declared, catalog: Catalog, report: Report): void {
  const { property, holder, key, value: given } = value
  const groups = groupsOf(property)
  const names = groups.map(({ name }) => name)
  const many = property.typeOptions?.multipleValues
  const strays = isRecord(given)
    ? Object.keys(given).filter((each) => !names.includes(each) && !isEmpty(given[each]))
    : []
  if (isRecord(given)) {
    for (const name of names) {
      if (given[name] !== undefined) checkEntries(within(value, name), given, name, many, report)
    }
    if (strays.length === 0) return
  } else if (isEmpty(given)) return
  const entries = [given].flat()
  const group =
    groupOf(entries, groups) ?? (Array.isArray(given) && entries.every(isRecord) && !groups[1] ? groups[0] : undefined)
  const form = `${key} takes the form ${listed(
    (group ? [group] : groups).map((each) => sample(each, many)),
    3,
  )}.`
  const advice = versionAdvice(value.node, catalog)
  const [stray] = strays
  const meant = stray === undefined ? undefined : respelt(stray, names)
  if (isRecord(given) && stray !== undefined && (meant || !group || strays.length < Object.keys(given).length)) {
    const fix = renameKey(given, stray, meant)
    report(within(value, stray), `n8n ignores ${listed(strays.map(quote))} here. ${form}${advice}`, { fix })
    return
  }
  const sure = group && !advice && (many || entries.length === 1)
  report(value, `n8n ignores ${quote(given)} here. ${form}${advice}`, {
    fix: sure
      ? setTo(holder, key, { [group.name]: many ? entries : entries[0] }, `Put it under ${quote(group.name)}.`)
      : undefined,
  })
}

export const collectionShape: Rule = {
  id: 'collection-shape',
  severity: 'error',
  description:
    "Nested parameters have the levels that n8n expects, as in a Switch's { rules: { values: [ … ] } }. With a " +
    'level too few or too many, n8n ignores them or cannot open the workflow.',
  repair: 'Adds the missing group or list, or removes a list of one, where only one group fits.',
  check({ parameters, catalog }, report) {
    for (const value of parameters.ofType('collection')) {
      if (isEmpty(value.value)) continue
      checkEntries(value, value.holder, value.key, value.property.typeOptions?.multipleValues, report)
    }
    for (const value of parameters.ofType('fixedCollection')) checkGroups(value, catalog, report)
  },
}
