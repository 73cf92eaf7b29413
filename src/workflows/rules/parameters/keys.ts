import { renameKey } from '../fixes.ts'
import { type Place, type Report, within } from '../rule.ts'
import { listed, quote, respelt } from '../suggest.ts'

/** Reports a key that stands in for one which a filter, an assignment or a locator lacks. True if there is none. */
export function checkKeys(place: Place, given: Record<string, unknown>, wanted: string[], report: Report): boolean {
  if (wanted.every((key) => key in given)) return true
  const stray = Object.keys(given).find((key) => !wanted.includes(key) && !/^(id|__rl|cachedResult\w+)$/.test(key))
  if (stray === undefined) return true
  report(within(place, stray), `n8n ignores ${quote(stray)} here. It reads ${listed(wanted)}.`, {
    fix: renameKey(given, stray, respelt(stray, wanted)),
  })
  return false
}
