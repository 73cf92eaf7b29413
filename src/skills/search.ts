import type { Context } from '../core/operation.ts'
import { service } from '../core/services.ts'
import { library } from './library.ts'
import { allPicks, picksState } from './picks.ts'
import { Ranker } from './ranking.ts'
import type { Skill } from './shelf.ts'
import { unlessUnavailable } from './store.ts'

export interface Match {
  skill: Skill
  score: number
}

export const rounded = (score: number): number => Math.round(score * 1000) / 1000

/** By a shelf's skills, which it replaces when any of them changes. */
const rankers = service(() => new WeakMap<object, { state: string; ranker: Ranker }>())

export async function searchSkills(context: Context, query: string, limit: number): Promise<Match[]> {
  const { skills, index } = await library(context)
  const state = unlessUnavailable(context, () => picksState(context)) ?? ''
  const known = context.use(rankers).get(skills)
  const ranker = known?.state === state ? known.ranker : new Ranker(index, skills, state ? allPicks(context) : [])
  context.use(rankers).set(skills, { state, ranker })
  return ranker.rank(query, limit).map(({ id, score }) => ({
    skill: skills.get(id) as Skill,
    score: rounded(score),
  }))
}
