import { InvalidArgumentError, Option } from 'commander'
import type { z } from 'zod'
import { messageOf } from '../../core/errors.ts'
import { parseJson, readText } from '../../platform/files.ts'

type Schema = z.core.$ZodTypes

/** A field's schema without what only makes it optional or gives it a default. */
function bare(schema: z.core.$ZodType): Schema['_zod']['def'] {
  const { def } = (schema as Schema)._zod
  if (def.type === 'pipe') return bare(def.in)
  return 'innerType' in def ? bare(def.innerType) : def
}

/** Reads what was typed as the field's type. JSON can also come from a file, as `@path`. */
function fromText(schema: z.core.$ZodType, text: string): unknown {
  const def = bare(schema)
  if (def.type === 'number') return text.trim() === '' ? text : Number(text)
  if (def.type === 'string' || def.type === 'enum' || def.type === 'literal') return text
  if (def.type === 'union' && def.options.some((option) => bare(option).type === 'string')) return text
  return text.startsWith('@') ? parseJson(readText(text.slice(1)), text.slice(1)) : parseJson(text, 'This')
}

function listFromText(element: z.core.$ZodType, text: string): unknown[] {
  if (bare(element).type === 'enum') return text.split(',')
  return [fromText(element, text)].flat()
}

/** The words of a variadic argument are a list's elements, or an unquoted sentence. */
export function fromArgument(schema: z.ZodType, typed: string | string[]): unknown {
  const def = bare(schema)
  const words = [typed].flat()
  if (def.type === 'array') return words.flatMap((word) => listFromText(def.element, word))
  return fromText(schema, words.join(' '))
}

/** A field as a flag. The flag of a list or of `key=value` pairs repeats, and a switch that is on by default reads `--no-…`. */
export function optionFor(key: string, schema: z.ZodType): Option {
  const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
  const def = bare(schema)
  if (def.type === 'boolean') {
    return new Option(schema.safeParse(undefined).data ? `--no-${flag}` : `--${flag}`, schema.description)
  }
  const one = def.type === 'array' ? bare(def.element) : def
  const takesPairs = def.type === 'record' && bare(def.valueType).type === 'string'
  const hint = one.type === 'enum' ? Object.values(one.entries).join('|') : takesPairs ? 'key=value' : hints[one.type]
  return new Option(`--${flag} <${hint ?? 'json'}>`, schema.description).argParser<unknown>((text, earlier) => {
    const [, key, value] = (takesPairs && /^([^={@]+)=(.*)$/s.exec(text)) || []
    if (key) return { ...(earlier as object), [key]: value }
    try {
      return def.type === 'array' ? [earlier ?? [], listFromText(def.element, text)].flat() : fromText(schema, text)
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error))
    }
  })
}

const hints: Record<string, string> = { number: 'n', string: 'text', union: 'text' }
