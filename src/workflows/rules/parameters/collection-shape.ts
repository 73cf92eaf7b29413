import { isRecord } from '../../../core/values.ts'
import type { Catalog } from '../../catalog/catalog.ts'
import { type Group, groupsOf } from '../../catalog/description.ts'
import { renameKey, setTo } from '../fixes.ts'
import { isEmpty } from '../literal.ts'
import { versionAdvice } from '../nodes/versions.ts'
import { type Fix, type Place, type Report, type Rule, within } from '../rule.ts'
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
  if (given === undefined) return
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

/** The fix for what stands in a fixed collection outside any group: a misnamed group, or entries without one. */
function regroup({ property, holder, key, value: given }: Declared, strays: string[]): Fix | undefined {
  const groups = groupsOf(property)
  const many = property.typeOptions?.multipleValues
  const entries = [given].flat()
  const isList = Array.isArray(given) && entries.every(isRecord)
  const group = groupOf(entries, groups) ?? (isList && groups.length === 1 ? groups[0] : undefined)
  if (group && (many || entries.length === 1)) {
    return setTo(holder, key, { [group.name]: many ? entries : entries[0] }, `Put it under ${quote(group.name)}.`)
  }
  const [stray] = strays
  if (!isRecord(given) || stray === undefined) return undefined
  const names = groups.map(({ name }) => name)
  const sole = strays.length === 1 && groups.length === 1 ? groupOf([given[stray]].flat(), groups) : undefined
  return renameKey(given, stray, respelt(stray, names) ?? sole?.name)
}

function checkGroups(value: Declared, catalog: Catalog, report: Report): void {
  const { property, key, value: given } = value
  const groups = groupsOf(property)
  const many = property.typeOptions?.multipleValues
  const strays: string[] = []
  if (isRecord(given)) {
    for (const name in given) {
      if (groups.some((group) => group.name === name)) checkEntries(within(value, name), given, name, many, report)
      else if (!isEmpty(given[name])) strays.push(name)
    }
  }
  if (isRecord(given) ? strays.length === 0 : isEmpty(given)) return
  const ignored = isRecord(given) ? listed(strays.map(quote)) : quote(given)
  const forms = groups.map((each) => sample(each, many))
  const advice = versionAdvice(value.node, catalog)
  report(value, `n8n ignores ${ignored} here. ${key} takes the form ${listed(forms, 3)}.${advice}`, {
    fix: advice ? undefined : regroup(value, strays),
  })
}

export const collectionShape: Rule = {
  id: 'collection-shape',
  severity: 'error',
  description:
    "Nested parameters have the levels that n8n expects, as in a Switch's { rules: { values: [ … ] } }. With a " +
    'level too few or too many, n8n ignores them or cannot open the workflow.',
  repair: 'Adds or renames the group where only one fits, and adds or removes a list of one.',
  check({ parameters, catalog }, report) {
    for (const value of parameters.ofType('collection')) {
      if (isEmpty(value.value)) continue
      checkEntries(value, value.holder, value.key, value.property.typeOptions?.multipleValues, report)
    }
    for (const value of parameters.ofType('fixedCollection')) checkGroups(value, catalog, report)
  },
}
