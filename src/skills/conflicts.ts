import { termOf, wordsOf } from '../platform/search/terms.ts'
import type { Skill } from './shelf.ts'

export const termSet = (text: string): Set<string> => new Set(wordsOf(text).map(termOf))

/** Two descriptions that share more of their words than this describe one job. */
const sameJob = 0.6

/** Why a skill should not be used beside one that is already chosen, if it should not. */
export function conflict(skill: Skill, chosen: Skill): string | undefined {
  if (skill.conflicts.includes(chosen.name) || chosen.conflicts.includes(skill.name))
    return `conflicts with ${chosen.name}`
  const [ours, theirs] = [termSet(skill.description), termSet(chosen.description)]
  const shared = [...ours].filter((term) => theirs.has(term)).length
  return shared > sameJob * Math.max(ours.size, theirs.size) ? `does the same job as ${chosen.name}` : undefined
}
