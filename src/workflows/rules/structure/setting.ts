import { z } from 'zod'
import { setTo } from '../fixes.ts'
import { literalIn } from '../literal.ts'
import { type Place, type Report, within } from '../rule.ts'
import { quote, respelt } from '../suggest.ts'

/** Checks the value of each known setting. One that is right but for its quotes or its spelling is mended. */
export function checkSettings(
  given: Record<string, unknown>,
  schemas: Record<string, z.ZodType>,
  place: Place,
  report: Report,
): void {
  for (const key in given) {
    const value = given[key]
    const schema = Object.hasOwn(schemas, key) ? schemas[key] : undefined
    if (!schema || value === undefined || value === null || schema.safeParse(value).success) continue
    const choices = schema instanceof z.ZodEnum ? schema.options.map(String) : undefined
    const wanted =
      choices?.join(', ') ?? `a ${schema.safeParse(value).error?.issues[0]?.message.match(/expected (\w+)/)?.[1]}`
    const meant = typeof value === 'string' ? (choices ? respelt(value, choices) : literalIn(value)) : undefined
    report(within(place, key), `${key} cannot be ${quote(value)}. Use ${choices ? 'one of ' : ''}${wanted}.`, {
      fix: schema.safeParse(meant).success ? setTo(given, key, meant) : undefined,
    })
  }
}
