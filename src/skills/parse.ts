import { statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { FlowjigError, messageOf } from '../core/errors.ts'
import { readText } from '../platform/files.ts'
import { parseBounded } from '../platform/yaml.ts'
import { isValidName, slug } from './names.ts'

type Fields = Record<string, unknown>

export interface ParsedSkill {
  name: string
  description: string
  /** The front matter as far as it could be read. */
  fields: Fields
  body: string
  /** Each way in which the file breaks the Agent Skills format, and was read all the same. */
  faults: string[]
}

export const longestDescription = 1024
const maxSkillBytes = 2 ** 20
const maxFrontMatter = 32 * 1024

export const isMap = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** A value as one line of text, whether it was written as text, a number or a list. */
export const textOf = (value: unknown): string =>
  [value]
    .flat()
    .filter((part) => part !== undefined && typeof part !== 'object')
    .join(' ')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()

function strictly(yaml: string): Fields {
  const document = parseBounded(yaml, 'it', { logLevel: 'error' })
  if (document.errors[0]) throw document.errors[0]
  const value = document.toJS() ?? {}
  if (!isMap(value)) throw new Error('it is no list of keys and values')
  // This also refuses aliases that refer to themselves.
  return JSON.parse(JSON.stringify(value))
}

/** Reads each key alone, so that a stray colon or quote costs nothing but the YAML meaning of its own value. */
function keyByKey(yaml: string): Fields {
  const entries = yaml.split(/\n(?=[\w-]+ *:)/).flatMap((block): [string, unknown][] => {
    try {
      return Object.entries(strictly(block))
    } catch {
      const [, key, value = ''] = /^([\w-]+) *:(.*)$/s.exec(block) ?? []
      return key ? [[key, textOf(value).replace(/^[|>][+-]? |^(["'])(.*)\1$/, '$2')]] : []
    }
  })
  return Object.fromEntries(entries)
}

function split(text: string, faults: string[]): { fields: Fields; body: string } {
  const lines = text.split('\n')
  const isFence = (line: string) => line.trimEnd() === '---'
  const end = isFence(lines[0] ?? '') ? lines.findIndex((line, at) => at > 0 && isFence(line)) : 0
  if (end < 0) throw new FlowjigError('invalid', 'Its front matter is never closed. End it with a line of ---.')
  if (end === 0) {
    faults.push('There is no front matter. Start the file with name and description between two lines of ---.')
    return { fields: {}, body: text }
  }
  const yaml = lines.slice(1, end).join('\n')
  if (yaml.length > maxFrontMatter) throw new FlowjigError('limit', 'Its front matter is over 32 KiB.')
  const body = lines.slice(end + 1).join('\n')
  try {
    return { fields: strictly(yaml), body }
  } catch (error) {
    const reason = messageOf(error).split(/ at line|\n/)[0]
    faults.push(`The front matter is not valid YAML (${reason}). Quote values that hold a colon or a bracket.`)
    return { fields: keyByKey(yaml), body }
  }
}

function nameFrom(declared: string, folder: string, faults: string[]): string {
  const name = slug(declared) || slug(folder)
  if (!name) throw new FlowjigError('invalid', 'Neither it nor its folder has a name with a letter or digit in it.')
  if (!declared) faults.push(`There is no name, so it is called ${name}.`)
  else if (!isValidName(declared)) {
    faults.push(`The name must be 1 to 64 lower-case letters, digits and single hyphens, so it is called ${name}.`)
  } else if (name !== folder) faults.push(`The name ${name} differs from its folder's, ${folder}.`)
  return name
}

function descriptionFrom(declared: string, body: string, faults: string[]): string {
  const paragraphs = () => body.replace(/^#+ .*$/gm, '').split(/\n[ \t]*\n/)
  const description = declared || textOf(paragraphs().find((paragraph) => paragraph.trim()))
  if (!description) throw new FlowjigError('invalid', 'It has no description and no text.')
  if (!declared) faults.push('There is no description, so the first paragraph stands in for it.')
  if (declared.length > longestDescription) faults.push(`The description is over ${longestDescription} characters.`)
  return description
}

/** Reads a SKILL.md as it is found in the wild. It throws only where nothing usable is there. */
export function parseSkill(source: string, folder: string): ParsedSkill {
  const faults: string[] = []
  const saved = source.replace(/\r\n?/g, '\n').trimEnd()
  const text = saved.trimStart().replace(/^(`{3,})\w*\n(---\n.*)\n\1$/s, '$2')
  if (text !== saved && text.startsWith('---')) faults.push('The front matter must start on the first line.')
  const { fields, body } = split(text, faults)
  const field = (key: string) => {
    const written = key in fields ? key : Object.keys(fields).find((each) => each.toLowerCase() === key)
    if (written && (written !== key || typeof (fields[key] ?? '') !== 'string')) {
      faults.push(`Write ${key} in lower case, with plain text as its value.`)
    }
    return written ? textOf(fields[written]) : ''
  }
  const name = nameFrom(field('name'), folder, faults)
  return { name, description: descriptionFrom(field('description'), body, faults), fields, body: body.trim(), faults }
}

export function readSkill(file: string): ParsedSkill {
  if (statSync(file).size > maxSkillBytes) throw new FlowjigError('limit', 'It is over 1 MiB.')
  return parseSkill(readText(file), basename(dirname(file)))
}
