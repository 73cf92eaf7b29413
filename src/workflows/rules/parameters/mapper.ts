import { isRecord } from '../../../core/values.ts'
import type { Node } from '../analysis.ts'
import { setTo } from '../fixes.ts'
import { aType, convertsTo, isComputed, isEmpty } from '../literal.ts'
import { type Place, type Report, type Rule, within } from '../rule.ts'
import { didYouMean, quote, respelt } from '../suggest.ts'

type Json = Record<string, unknown>

interface Mapping {
  node: Node
  place: Place
  given: Json
  /** `add`, `update` or `upsert` for rows, or `map` for a sub-workflow's inputs. */
  purpose: string | undefined
}

const modes = ['defineBelow', 'autoMapInputData', 'nothing']

/** n8n checks the values against the mapper's own copy of the table's columns. */
function checkColumns({ place, purpose }: Mapping, values: Json, schema: Json[], report: Report): void {
  const ids = new Set<string>()
  for (const { id, required, type } of schema) {
    if (typeof id !== 'string') continue
    ids.add(id)
    const value = Object.hasOwn(values, id) ? values[id] : undefined
    if (purpose === 'add' && required && value === undefined) {
      report(within(place, 'value'), `The column ${quote(id)} is required. Give it a value.`)
    } else if (typeof type === 'string' && value !== '' && !isComputed(value) && !convertsTo(type, value)) {
      report(within(place, 'value', id), `n8n fails on ${quote(value)}, as the column holds ${aType(type)}.`)
    }
  }
  for (const name of ids.size > 0 ? Object.keys(values).filter((each) => !ids.has(each)) : []) {
    const message = `The mapper's schema has no column ${quote(name)}.${didYouMean(name, ids)}`
    report(within(place, 'value', name), message, { severity: 'warning' })
  }
}

function checkValues(mapping: Mapping, report: Report): void {
  const { node, place, given, purpose } = mapping
  const value = given.value ?? {}
  const schema = Array.isArray(given.schema) ? given.schema.filter(isRecord) : []
  const needsSchema = node.kind.startsWith('googleSheets') && node.version >= 4.4 && purpose === 'add'
  if (!isRecord(value)) report(within(place, 'value'), `value must be an object by column, not ${quote(value)}.`)
  else if (Object.keys(value).length === 0 && purpose !== 'map') {
    report(within(place, 'value'), 'No column has a value. Add some, or set mappingMode to "autoMapInputData".')
  } else if (needsSchema && schema.length === 0) {
    report(within(place, 'schema'), 'n8n needs the columns listed in schema: [{ id, displayName, type }].')
  } else checkColumns(mapping, value, schema, report)
}

function checkMatching({ node, place, given }: Mapping, report: Report): void {
  const { matchingColumns, mappingMode, value } = given
  const [first] = Array.isArray(matchingColumns) ? matchingColumns : []
  if (typeof first !== 'string') {
    report(within(place, 'matchingColumns'), 'List the columns that identify a row in matchingColumns, such as ["id"].')
  } else if (mappingMode === 'defineBelow' && isRecord(value) && !isEmpty(value) && !Object.hasOwn(value, first)) {
    report(within(place, 'value'), `Rows are matched on ${quote(first)}, so give that column a value.`, {
      severity: node.get('operation') === 'update' ? 'error' : 'warning',
    })
  }
}

function checkMapping(mapping: Mapping, report: Report): void {
  const { node, place, given, purpose } = mapping
  const { mappingMode: mode = 'defineBelow' } = given
  if (!modes.includes(mode as string) && !isComputed(mode)) {
    const meant = typeof mode === 'string' && respelt(mode, modes)
    const message = `mappingMode must be "defineBelow" or "autoMapInputData", not ${quote(mode)}.`
    report(within(place, 'mappingMode'), message, { fix: meant ? setTo(given, 'mappingMode', meant) : undefined })
    return
  }
  // A data table finds its rows by conditions.
  const matches = (purpose === 'update' || purpose === 'upsert') && !node.kind.startsWith('dataTable')
  if (matches && !isComputed(given.matchingColumns)) checkMatching(mapping, report)
  if (mode === 'defineBelow' && !isComputed(given.value)) checkValues(mapping, report)
}

export const mapper: Rule = {
  id: 'mapper',
  severity: 'error',
  description:
    'A mapping of columns has a mode, values that fit the columns and, to update a row, the columns to match on.',
  repair: 'Corrects the letter case of the mode.',
  check({ nodes }, report) {
    for (const node of nodes) {
      const property = node.view?.property('columns') ?? node.view?.property('workflowInputs')
      const given = property?.type === 'resourceMapper' ? node.get(property.name) : undefined
      if (!property || given === undefined || isComputed(given)) continue
      const place = within(node, 'parameters', property.name)
      const purpose = property.typeOptions?.resourceMapper?.mode
      if (isRecord(given) && ('mappingMode' in given || (purpose === 'map' && ('value' in given || isEmpty(given))))) {
        checkMapping({ node, place, given, purpose }, report)
      } else report(place, `${property.name} takes the form { mappingMode: "defineBelow", value: { column: value } }.`)
    }
  },
}
