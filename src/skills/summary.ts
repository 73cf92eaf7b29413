import type { SearchDocument } from '../platform/search.ts'
import { slug } from './names.ts'
import { isMap, longestDescription, readSkill, textOf } from './parse.ts'
import type { SkillField } from './ranking.ts'

/** What listing and routing need of a skill, without its text. */
export interface Summary {
  name: string
  description: string
  /** The skills that it must not be used with. */
  conflicts: string[]
  /** Its author wants it used only where a request names it. */
  manual: boolean
  faults: string[]
}

/** A skill says what it is for near its top; the rest would only make the index slow. */
const indexedCharacters = 12_000

export function summarise(file: string): { summary: Summary; document: SearchDocument<SkillField> } {
  const { name, description, fields, body, faults } = readSkill(file)
  const metadata = isMap(fields.metadata) ? fields.metadata : {}
  const field = (key: string) => `${textOf(fields[key])} ${textOf(metadata[key])}`.trim()
  const text = body.slice(0, indexedCharacters)
  return {
    summary: {
      name,
      description: description.slice(0, longestDescription),
      conflicts: field('conflicts').split(/[ ,]+/).map(slug).filter(Boolean),
      manual: field('disable-model-invocation') === 'true',
      faults,
    },
    document: {
      name,
      description,
      keywords: ['keywords', 'tags', 'triggers', 'when_to_use', 'when-to-use'].map(field),
      body: text,
    },
  }
}
