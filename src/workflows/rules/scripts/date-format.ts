import { textOf } from '../../script/references.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { usesIn } from './uses.ts'

export const dateFormat: Rule = {
  id: 'date-format',
  severity: 'error',
  description:
    'A date format in the letters of Moment. n8n uses Luxon, where `YYYY-MM-DD` gives "YYYY-01-Jan 4, 2027".',
  check(workflow, report) {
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
    for (const { script, use, offset } of formats) {
      const mended = use.name.replace(/YY|DD/g, (letters) => letters.toLowerCase())
      report(script.value, `Luxon writes years as yyyy and days as dd. Use ${quote(mended)}.`, { offset })
    }
  },
}
