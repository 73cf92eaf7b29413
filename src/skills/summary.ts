import { readFileSync, statSync } from 'node:fs'
import type { SearchDocument } from '../platform/search.ts'
import { locate } from './files.ts'
import { slug } from './names.ts'
import { isMap, longestDescription, readSkill, textOf } from './parse.ts'
import type { SkillField } from './ranking.ts'
import { requestsFile } from './scan.ts'
import { type Mode, modes } from './schemas.ts'

/** What listing and routing need of a skill, without its text. */
export interface Summary {
  name: string
  description: string
  /** Its keywords, then its example requests. */
  examples: string[]
  /** The skills that it must not be used with. */
  conflicts: string[]
  /** The kind of task that it is for, if it is for one kind. */
  mode?: Mode
  /** Its author wants it used only where a request names it. */
  manual: boolean
  faults: string[]
}

/** A skill says what it is for near its top; the rest would only make the index slow. */
const indexedCharacters = 12_000

const mostRequests = 50

function requestsOf(file: string): string[] {
  const path = locate(file, requestsFile)
  if (!path || !statSync(path).isFile() || statSync(path).size > 2 ** 20) return []
  const lines = readFileSync(path, 'utf8').split(/[\r\n]+/)
  return lines
    .map((line) => line.trim().slice(0, longestDescription))
    .filter(Boolean)
    .slice(0, mostRequests)
}

export function summarise(file: string): { summary: Summary; document: SearchDocument<SkillField> } {
  const { name, description, fields, body, faults } = readSkill(file)
  const metadata = isMap(fields.metadata) ? fields.metadata : {}
  const field = (key: string) => `${textOf(fields[key])} ${textOf(metadata[key])}`.trim()
  const keywords = ['keywords', 'tags', 'triggers', 'when_to_use', 'when-to-use'].map(field).join(' ').trim()
  const requests = requestsOf(file)
  return {
    summary: {
      name,
      description: description.slice(0, longestDescription),
      examples: [keywords, ...requests].filter(Boolean),
      conflicts: field('conflicts').split(/[ ,]+/).map(slug).filter(Boolean),
      mode: modes.find((mode) => mode === field('mode')),
      manual: field('disable-model-invocation') === 'true',
      faults,
    },
    document: {
      name,
      description,
      keywords,
      requests,
      body: body.slice(0, indexedCharacters),
    },
  }
}
