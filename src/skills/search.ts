import type { Context } from '../core/operation.ts'
import { library } from './library.ts'
import { learned } from './picks.ts'
import { rank } from './ranking.ts'
import type { Skill } from './shelf.ts'

export interface Match {
  skill: Skill
  score: number
}

export const rounded = (score: number): number => Math.round(score * 1000) / 1000

export async function searchSkills(context: Context, query: string, limit: number): Promise<Match[]> {
  const { skills, index } = await library(context)
  return rank(index, learned(context), query, limit).map(({ id, score }) => ({
    skill: skills.get(id) as Skill,
    score: rounded(score),
  }))
}
