import { fixedText, literalIn } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { placeOf } from '../values.ts'
import { cronProblem } from './cron.ts'

const longest = new Map([
  ['secondsInterval', 59],
  ['minutesInterval', 59],
  ['hoursInterval', 23],
  ['daysInterval', 31],
  ['weeksInterval', Infinity],
  ['monthsInterval', Infinity],
])

export const schedule: Rule = {
  id: 'schedule',
  severity: 'error',
  description:
    'A cron expression or an interval is one that n8n can keep. With any other, the workflow shows as active and ' +
    'never fires.',
  check({ parameters }, report) {
    for (const level of parameters.levels) {
      const { node, view, at } = level
      if (!at || !node.isTrigger) continue
      const key = node.kind === 'scheduleTrigger' ? 'expression' : 'cronExpression'
      const expression = fixedText(view.value(key))
      const problem = expression !== undefined && cronProblem(expression)
      if (problem) report(within(placeOf(level), key), `This cron expression never fires: ${problem}.`)
      for (const [name, most] of node.kind === 'scheduleTrigger' ? longest : []) {
        const every = literalIn(view.given[name]) ?? view.given[name]
        if (typeof every !== 'number' || !view.property(name)) continue
        const place = within(placeOf(level), name)
        if (every < 1 || !Number.isInteger(every)) report(place, `${name} must be a whole number from 1 up.`)
        else if (every > most) {
          // Earlier versions take it, and fire at other times than it says.
          report(place, `${name} can be ${most} at most. Use the next larger unit.`, {
            severity: node.version >= 1.3 ? 'error' : 'warning',
          })
        }
      }
    }
  },
}
