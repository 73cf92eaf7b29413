import { type Scalar, stringify } from 'yaml'
import { messageOf } from '../core/errors.ts'
import { isRecord } from '../core/values.ts'
import { checkExtent } from '../platform/limits.ts'
import { readYaml, YamlError } from '../platform/yaml.ts'
import { formatVersion, type Macro, macroSchema } from './format.ts'
import type { Issue } from './shapes.ts'

export interface Reading {
  /** Missing where the text is no macro at all. */
  macro?: Macro
  /** It is in a later format than this Flowjig knows. */
  newer?: true
  issues: Issue[]
  lineOf(path: Issue['path']): number | undefined
}

const refused = (message: string, line?: number): Reading => ({
  issues: [{ severity: 'error', message, line }],
  lineOf: () => undefined,
})

function readValue(value: unknown, lineOf: Reading['lineOf']): Reading {
  if (!isRecord(value)) return refused('A macro is a map with "steps".')
  if (Number(value.format) > formatVersion)
    return { ...refused('It was written by a newer Flowjig. Upgrade Flowjig to use it.'), newer: true }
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

/** Reads a macro from YAML or JSON text, or from the value itself. It throws on no content. */
export function readMacro(source: unknown): Reading {
  try {
    if (typeof source !== 'string') {
      checkExtent(source, 'It')
      return readValue(source, () => undefined)
    }
    const { value, document, lineAt } = readYaml(source)
    const lineOf = (path: Issue['path'] = []): number | undefined => {
      const offset = (document.getIn(path, true) as Scalar | undefined)?.range?.[0]
      if (offset !== undefined) return lineAt(offset)
      return path.length > 0 ? lineOf(path.slice(0, -1)) : undefined
    }
    return readValue(value, lineOf)
  } catch (error) {
    if (!(error instanceof YamlError)) return refused(messageOf(error))
    const advice = /reserved character @/.test(error.reason) ? '. Put a reference in quotes: "@step.outputs"' : ''
    return refused(`${error.reason}${advice}.`, error.line)
  }
}

export const yamlStyle = { lineWidth: 0, aliasDuplicateObjects: false } as const

export const writeMacro = (macro: Macro): string => stringify(macro, yamlStyle)
