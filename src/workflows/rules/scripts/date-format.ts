import { textOf } from '../../script/references.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { mender } from './mend.ts'
import { usesIn } from './uses.ts'

const fromC: Record<string, string> = { Y: 'yyyy', m: 'MM', d: 'dd', H: 'HH', M: 'mm', S: 'ss' }

const inLuxon = (format: string) =>
  format
    .replace(/%(\w)/g, (whole, letter) => fromC[letter] ?? whole)
    .replace(/YY|DD/g, (letters) => letters.toLowerCase())
    .replace(/(?<=(yy|dd)[-/.])mm|(?<!HH:?)mm(?=[-/.](dd|yy))/g, 'MM')
    .replace('HH:MM', 'HH:mm')

export const dateFormat: Rule = {
  id: 'date-format',
  severity: 'error',
  description:
    'A date format in the letters of Moment or C, or with months and minutes mixed up. n8n uses Luxon, where `YYYY-MM-DD` gives "YYYY-01-Jan 4, 2027".',
  repair: "Writes Luxon's letters, where the format holds only numbers.",
  check(workflow, report) {
    const mend = mender()
    const formats = usesIn(workflow, ({ members }, { kind }) =>
      members.flatMap(({ name, call }) => {
        const isLuxon = name === 'toFormat' || name === 'fromFormat' || (name === 'format' && kind === 'expression')
        const node = isLuxon ? call?.arguments[name === 'fromFormat' ? 1 : 0] : undefined
        const format = textOf(node)
        return node &&
          format &&
          /YY|DD[-/.]MM|MM[-/.]DD|yy[-/.]mm|(?<!HH:?)mm[-/.](dd|yy)|HH:MM|%[YdHM]/.test(format.replace(/'[^']*'/g, ''))
          ? { node, name: format }
          : []
      }),
    )
    for (const { script, use, offset, all } of formats) {
      const mended = inLuxon(use.name)
      const isNumeric = /^((yy|MM(?!M)|dd(?![dD])|HH|mm|ss)[-/.:_ ]?)+$/.test(mended)
      const edits = all.map(({ use: { node }, read }) =>
        isNumeric ? { start: read.at(node.start) + 1, end: read.at(node.end) - 1, text: mended } : undefined,
      )
      // In Code, the call may be one of another library.
      const fix =
        script.kind === 'expression' ? mend(script, `Wrote the format as ${quote(mended)}.`, edits) : undefined
      report(script.value, `Luxon writes yyyy-MM-dd for a day, and HH:mm for a time. Use ${quote(mended)}.`, {
        offset,
        fix,
      })
    }
  },
}
