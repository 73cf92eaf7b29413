import { isRecord } from '../../catalog/description.ts'
import { setTo } from '../fixes.ts'
import { aType, convertsTo, isComputed, isEmpty } from '../literal.ts'
import { type Place, type Report, type Rule, within } from '../rule.ts'
import { didYouMean, quote, respelt } from '../suggest.ts'

type Json = Record<string, unknown>

const modes = ['defineBelow', 'autoMapInputData', 'nothing']

/** The mapper's own copy of the table's columns, against which n8n checks the values. */
function checkColumns(place: Place, values: Json, schema: Json[], adds: boolean, report: Report): void {
  const columns = new Map(schema.map((column) => [column.id, column]))
  for (const { id, required, type } of schema) {
    if (typeof id !== 'string') continue
    const value = Object.hasOwn(values, id) ? values[id] : undefined
    if (adds && required && value === undefined) report(place, `The column ${quote(id)} is required. Give it a value.`)
    else if (typeof type === 'string' && value !== '' && !isComputed(value) && !convertsTo(type, value)) {
      report(within(place, id), `n8n fails on ${quote(value)}, as the column holds ${aType(type)}.`)
    }
  }
  for (const name of Object.keys(values).filter((each) => columns.size > 0 && !columns.has(each))) {
    const hint = didYouMean(
      name,
      [...columns.keys()].filter((id) => typeof id === 'string'),
    )
    report(within(place, name), `The mapper's schema has no column ${quote(name)}.${hint}`, { severity: 'warning' })
  }
}

function checkMatching(place: Place, { matchingColumns, mappingMode, value }: Json, report: Report): void {
  if (isComputed(matchingColumns)) return
  const [first] = Array.isArray(matchingColumns) ? matchingColumns : []
  if (typeof first !== 'string') {
    report(within(place, 'matchingColumns'), 'List the columns that identify a row in matchingColumns, such as ["id"].')
  } else if (mappingMode === 'defineBelow' && isRecord(value) && !isEmpty(value) && !Object.hasOwn(value, first)) {
    report(within(place, 'value'), `Rows are matched on ${quote(first)}, so give that column a value.`)
  }
}

export const mapper: Rule = {
  id: 'mapper',
  severity: 'error',
  description:
    'A mapping of columns has a mode, values that fit the columns and, to update a row, the columns to match on.',
  repair: 'Corrects the letter case of the mode.',
  check({ parameters }, report) {
    for (const { node, view, at } of parameters.levels) {
      for (const key of at ? [] : ['columns', 'workflowInputs']) {
        const property = view.property(key)
        const given = view.value(key)
        if (property?.type !== 'resourceMapper' || isComputed(given)) continue
        const place = within(node, 'parameters', key)
        const purpose = property.typeOptions?.resourceMapper?.mode
        if (
          !isRecord(given) ||
          !('mappingMode' in given || (purpose === 'map' && ('value' in given || isEmpty(given))))
        ) {
          report(place, `${key} takes the form { mappingMode: "defineBelow", value: { column: value } }.`)
          continue
        }
        const { mappingMode = 'defineBelow', value, schema } = given
        if (!modes.includes(mappingMode as string) && !isComputed(mappingMode)) {
          const meant = typeof mappingMode === 'string' && respelt(mappingMode, modes)
          report(
            within(place, 'mappingMode'),
            `mappingMode must be "defineBelow" or "autoMapInputData", not ${quote(mappingMode)}.`,
            {
              fix: meant ? setTo(given, 'mappingMode', meant) : undefined,
            },
          )
          continue
        }
        const matches = (purpose === 'update' || purpose === 'upsert') && node.kind !== 'dataTable'
        if (matches) checkMatching(place, given, report)
        if (mappingMode !== 'defineBelow' || isComputed(value)) continue
        const columns = Array.isArray(schema) ? schema.filter(isRecord) : []
        if (isEmpty(value, 0) || (isRecord(value) && Object.keys(value).length === 0)) {
          if (purpose === 'map') continue
          report(within(place, 'value'), 'No column has a value. Add some, or set mappingMode to "autoMapInputData".')
        } else if (!isRecord(value))
          report(within(place, 'value'), `value must be an object by column, not ${quote(value)}.`)
        else if (
          columns.length === 0 &&
          node.kind.startsWith('googleSheets') &&
          node.version >= 4.4 &&
          view.value('operation') === 'append'
        ) {
          report(within(place, 'schema'), 'n8n needs the columns listed in schema: [{ id, displayName, type }].')
        } else checkColumns(within(place, 'value'), value, columns, purpose === 'add', report)
      }
    }
  },
}
