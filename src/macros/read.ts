import { LineCounter, parseDocument, type Scalar, stringify } from 'yaml'
import { messageOf } from '../core/errors.ts'
import { formatVersion, type Macro, macroSchema } from './format.ts'
import type { Issue } from './shapes.ts'
import { isRecord } from './values/syntax.ts'

const maxLength = 4 * 2 ** 20
const maxNesting = 64

export interface Reading {
  /** Missing where the text is no macro at all. */
  macro?: Macro
  issues: Issue[]
  lineOf(path: Issue['path']): number | undefined
}

const refused = (message: string, line?: number): Reading => ({
  issues: [{ severity: 'error', message, line }],
  lineOf: () => undefined,
})

const tooDeep = (value: unknown, depth = 0): boolean =>
  depth > maxNesting ||
  (typeof value === 'object' && value !== null && Object.values(value).some((item) => tooDeep(item, depth + 1)))

function readValue(value: unknown, lineOf: Reading['lineOf']): Reading {
  if (!isRecord(value)) return refused('A macro is a map with "steps".')
  if (Number(value.format) > formatVersion)
    return refused('It was written by a newer Flowjig. Upgrade Flowjig to use it.')
  if (tooDeep(value)) return refused(`It nests over ${maxNesting} levels deep.`)
  const parsed = macroSchema.safeParse(value)
  const issues = (parsed.error?.issues ?? []).map(({ path, message }): Issue => {
    const at = path as (string | number)[]
    return {
      severity: 'error',
      path: at,
      line: lineOf(at),
      message: [at.join('.'), message].filter(Boolean).join(': '),
    }
  })
  // The value itself, because parsing would put its keys in another order.
  return { macro: parsed.success ? (value as Macro) : undefined, issues, lineOf }
}

export const withoutFence = (text: string): string =>
  /^\s*```[\w-]*\r?\n(.*\n)```\s*$/s.exec(text)?.[1] ?? text.replace(/^\uFEFF/, '')

/** Reads a macro from YAML or JSON text, or from the value itself. It throws on no content. */
export function readMacro(source: unknown): Reading {
  if (typeof source !== 'string') return readValue(source, () => undefined)
  if (source.length > maxLength) return refused(`A macro is at most ${maxLength / 2 ** 20} MiB.`)
  const lineCounter = new LineCounter()
  const document = parseDocument(withoutFence(source), { lineCounter, prettyErrors: false, logLevel: 'error' })
  const [error] = document.errors
  if (error) {
    const advice = /reserved character @/.test(error.message) ? '. Put a reference in quotes: "@step.outputs"' : ''
    return refused(`${error.message}${advice}.`, lineCounter.linePos(error.pos[0]).line)
  }
  const lineOf = (path: Issue['path'] = []): number | undefined => {
    const offset = (document.getIn(path, true) as Scalar | undefined)?.range?.[0]
    if (offset !== undefined) return lineCounter.linePos(offset).line
    return path.length > 0 ? lineOf(path.slice(0, -1)) : undefined
  }
  try {
    return readValue(document.toJS(), lineOf)
  } catch (thrown) {
    return refused(messageOf(thrown))
  }
}

export const yamlStyle = { lineWidth: 0, aliasDuplicateObjects: false } as const

export const writeMacro = (macro: Macro): string => stringify(macro, yamlStyle)
