const presets = /^@(yearly|monthly|weekly|daily|hourly|minutely|secondly|weekdays|weekends)$/
const months = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const days = 'sun mon tue wed thu fri sat'.split(' ')

const units = [
  ['second', 0, 59],
  ['minute', 0, 59],
  ['hour', 0, 23],
  ['day of the month', 1, 31],
  ['month', 1, 12],
  ['day of the week', 0, 7],
] as const

const numbered = (name: string) => String(months.indexOf(name) + 1 || (days.includes(name) ? days.indexOf(name) : name))

/** The values that a field stands for, or undefined if it is malformed or out of range. */
function valuesOf(field: string, least: number, most: number): number[] | undefined {
  const values: number[] = []
  for (const part of field.replace(/[a-z]{1,3}/g, numbered).split(',')) {
    const [, first, last, step] = part.replace(/^\*/, `${least}-${most}`).match(/^(\d+)(?:-(\d+))?(?:\/(\d+))?$/) ?? []
    const [from, to, by] = [Number(first), Number(last ?? (step ? most : first)), Number(step ?? 1)]
    if (!(from >= least && from <= to && to <= most && by > 0)) return undefined
    for (let value = from; value <= to; value += by) values.push(value)
  }
  return values
}

/** Why n8n's scheduler would never fire on this expression, if so. It reads five fields, or six with seconds first. */
export function cronProblem(expression: string): string | undefined {
  const text = expression.toLowerCase()
  if (presets.test(text)) return undefined
  const written = text.trim().split(/\s+/)
  if (written.length < 5 || written.length > 6)
    return `it needs five fields, or six with seconds first, and has ${written.length}`
  const fields = written.length === 5 ? ['0', ...written] : written
  const values = units.map(([, least, most], at) => valuesOf(fields[at] ?? '', least, most))
  const wrong = values.indexOf(undefined)
  const unit = units[wrong]
  if (unit) return `"${fields[wrong]?.slice(0, 20)}" is no ${unit[0]}: use *, or numbers from ${unit[1]} to ${unit[2]}`
  const [, , , dates = [], inMonths = [], weekdays = []] = values
  const exists = inMonths.some((month) => dates.some((date) => date <= new Date(2000, month, 0).getDate()))
  // With a day of the week as well, either day will do.
  return exists || new Set(weekdays.map((day) => day % 7)).size < 7 ? undefined : 'no such date exists'
}
