import { isRecord } from '../../../core/values.ts'
import { setTo } from '../fixes.ts'
import { isComputed } from '../literal.ts'
import type { Place, Report, Rule } from '../rule.ts'
import { closest, quote, respelt } from '../suggest.ts'

/** Other services have names of their own for time zones. */
const usingIana = /^(dateTime|googleCalendar|notion|zoom|pagerDuty|todoist)(Tool)?$/
const keys = new Set<unknown>(['timezone', 'timeZone', 'fromTimezone', 'toTimezone'])

const zones = new Set(Intl.supportedValuesOf('timeZone'))

function isZone(name: string): boolean {
  if (zones.has(name)) return true
  // Intl also takes offsets and abbreviations such as PST, which the time zone database and n8n's scheduler lack.
  if (/^[+-]|^(?!UTC|GMT|[EMH]ST|[CEMW]ET)[a-z]{3}$/i.test(name)) return false
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }))
  } catch {
    return false
  }
}

function checkZone(place: Place, holder: Record<string, unknown>, key: string, report: Report): void {
  const name = holder[key]
  if (typeof name !== 'string' || /^(default)?$/i.test(name) || isComputed(name) || isZone(name)) return
  const meant = respelt(name, zones)
  const near = meant ?? closest(name, zones)
  const advice = near ? `Did you mean ${quote(near)}?` : 'Use a name such as "Europe/Berlin".'
  report(place, `${quote(name)} is no time zone. ${advice}`, { fix: meant ? setTo(holder, key, meant) : undefined })
}

export const timeZone: Rule = {
  id: 'time-zone',
  severity: 'error',
  description: 'A time zone, in the settings or a parameter, is a name in the IANA database. n8n stores any text.',
  repair: 'Corrects separators, as in America/New York.',
  check({ data: { settings }, parameters }, report) {
    if (isRecord(settings)) checkZone({ path: ['settings', 'timezone'] }, settings, 'timezone', report)
    for (const text of parameters.texts) {
      if (!keys.has(text.property?.name ?? text.parent?.key)) continue
      if (!usingIana.test(text.node.kind) || /^UTC[+-]\d/i.test(text.value)) continue
      checkZone(text, text.holder, String(text.key), report)
    }
  },
}
