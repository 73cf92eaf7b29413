import { textOf } from '../../script/references.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { mender } from './mend.ts'
import { usesIn } from './uses.ts'

export const dateFormat: Rule = {
  id: 'date-format',
  severity: 'error',
  description:
    'A date format in the letters of Moment. n8n uses Luxon, where `YYYY-MM-DD` gives "YYYY-01-Jan 4, 2027".',
  repair: 'Writes the years and days in lower case, where the format holds only numbers.',
  check(workflow, report) {
    const mend = mender()
    const formats = usesIn(workflow, ({ members }, { kind }) =>
      members.flatMap(({ name, call }) => {
        const isLuxon = name === 'toFormat' || name === 'fromFormat' || (name === 'format' && kind === 'expression')
        const node = isLuxon ? call?.arguments[name === 'fromFormat' ? 1 : 0] : undefined
        const format = textOf(node)
        return node && format && /YY|DD[-/.]MM|MM[-/.]DD/.test(format.replace(/'[^']*'/g, ''))
          ? { node, name: format }
          : []
      }),
    )
    for (const { script, use, offset, all } of formats) {
      const mended = use.name.replace(/YY|DD/g, (letters) => letters.toLowerCase())
      const isNumeric = /^((YYYY|YY|yyyy|MM|DD(?!D)|dd(?!d)|HH|mm|ss)[-/.:_ ]?)+$/.test(use.name)
      const edits = all.map(({ use: { node }, read }) =>
        isNumeric ? { start: read.at(node.start) + 1, end: read.at(node.end) - 1, text: mended } : undefined,
      )
      // In Code, the call may be one of another library.
      const fix =
        script.kind === 'expression' ? mend(script, `Wrote the format as ${quote(mended)}.`, edits) : undefined
      report(script.value, `Luxon writes years as yyyy and days as dd. Use ${quote(mended)}.`, { offset, fix })
    }
  },
}
