import { randomUUID } from 'node:crypto'
import type { Context } from '../core/operation.ts'
import { termOf, wordsOf } from '../platform/search/terms.ts'
import { conflict, termSet } from './conflicts.ts'
import { installedSkills } from './library.ts'
import { mentions } from './mentions.ts'
import { isAtOdds, isForSomethingNew, isSpecified, modeByWording, modeOf } from './modes.ts'
import type { Mode, Route, Step } from './schemas.ts'
import { type Match, rounded, searchSkills } from './search.ts'
import type { Skill } from './shelf.ts'
import { unlessUnavailable } from './store.ts'
import { record } from './trail.ts'

/** Below this score a match is mostly stray words. */
const leastFit = 0.3
/** Each bundled skill has so many examples that one stray word, such as "race" or "branch", scores more. */
const leastBundledFit = 0.4
/** What is left of the score of a skill for another kind of task than the request asks for. */
const atOddsShare = 0.75
/** A further skill is worth its tokens only where it scores this share of the best. */
const supportShare = 0.8
const mostMatched = 3

const order: Step['role'][] = ['prepare', 'main', 'support', 'finish']
const rules = [
  "the person's request",
  "the project's instructions (AGENTS.md, CLAUDE.md)",
  'the approved plan and its verification',
  'the main skill',
  'the other skills, in order',
]

type Method = Omit<Step, 'score'>

/** The skills that a kind of task needs whatever it is about, less those whose work `main` does itself. */
function methodsFor(mode: Mode, query: string, main?: Skill): Method[] {
  const prepare: Method = isSpecified(query)
    ? { name: 'planning', role: 'prepare', why: 'the request is specified: plan the steps and ask nothing twice' }
    : { name: 'brainstorming', role: 'prepare', why: 'settle what is wanted before building' }
  const proof: Method = { name: 'verification', role: 'finish', why: 'prove the result before calling it done' }
  const unlessMain = (method: Method) => (main?.mode === mode ? [] : [method])
  const methods: Partial<Record<Mode, Method[]>> = {
    plan: unlessMain(prepare),
    review: unlessMain({ name: 'code-review', role: 'support', why: 'back each finding with a failing case' }),
    debug: [
      ...unlessMain({ name: 'debugging', role: 'support', why: 'find the cause before changing anything' }),
      proof,
    ],
    build: isSpecified(query) || isForSomethingNew(query) || !main ? [prepare, proof] : [proof],
  }
  return methods[mode] ?? []
}

async function candidates(context: Context, query: string, worded?: Mode): Promise<Match[]> {
  return (await searchSkills(context, query, 8))
    .filter(({ skill }) => !skill.manual)
    .map(({ skill, score }) => ({ skill, score: isAtOdds(worded, skill.mode) ? rounded(score * atOddsShare) : score }))
    .sort((a, b) => b.score - a.score)
}

function reasonFor({ skill }: Match, query: string): string {
  const its = termSet(`${skill.name} ${skill.description}`)
  const words = [...new Set(wordsOf(query))].filter((word) => its.has(termOf(word)))
  return words.length > 0 ? `matches ${words.slice(0, 5).join(', ')}` : 'resembles the requests that it serves'
}

function summary({ mode, skills }: Pick<Route, 'mode' | 'skills'>, best: string | undefined, missing: boolean): string {
  const general = skills.length > 0 ? ` These are the general ones for a ${mode} task.` : ''
  const none = mode === 'chore' ? 'A chore needs no skill.' : `No installed skill fits this request.${general}`
  return `${best ? `${best} fits best.` : none}${missing ? ' A skill that the request names is not installed: go on without it.' : ''}`
}

export async function routeRequest(context: Context, request: string): Promise<Route> {
  const installed = await installedSkills(context)
  const { rest: query, named, refused, missing } = mentions(request, installed)
  const worded = modeByWording(query)
  const matches = await candidates(context, query, worded)
  const chosen = new Map<Skill, Step>()
  const penalties: Route['penalties'] = []

  /** Takes a skill into the route. One that is ruled out, or at odds with one already there, loses its score. */
  function offer(skill: Skill | undefined, step: Omit<Step, 'name'>): void {
    if (!skill || [...chosen.values(), ...penalties].some(({ name }) => name === skill.name)) return
    const clashes = [...chosen.keys()].map((other) => conflict(skill, other))
    const why = refused.includes(skill.name) ? 'the request rules it out' : clashes.find(Boolean)
    if (why) penalties.push({ name: skill.name, penalty: step.score, why })
    else chosen.set(skill, { name: skill.name, ...step })
  }
  const roleOf = (skill?: Skill) => (skill?.mode === 'plan' ? 'prepare' : chosen.size === 0 ? 'main' : 'support')

  for (const skill of named.map((name) => installed.get(name))) {
    offer(skill, { role: roleOf(skill), score: 1, why: 'the request names it' })
  }
  let least = leastFit
  for (const match of matches) {
    const { skill, score } = match
    // The bundled skills are for real work, but a project may well have one for its own chores.
    if (skill.source === 'bundled' && (worded === 'chore' || score < leastBundledFit)) continue
    if (score < least || chosen.size >= mostMatched) continue
    offer(skill, { role: roleOf(skill), score, why: reasonFor(match, query) })
    if (chosen.size > 0) least = Math.max(least, supportShare * score)
  }

  const [main] = chosen.keys()
  const mode = modeOf(query, main?.mode)
  for (const { name, role, why } of main || worded ? methodsFor(mode, query, main) : []) {
    const matched = [...chosen.values()].find((step) => step.name === name)
    if (matched && role === 'finish') matched.role = role
    offer(installed.get(name), { role, score: matches.find(({ skill }) => skill.name === name)?.score ?? 0, why })
  }

  const skills = [...chosen.values()].sort((a, b) => order.indexOf(a.role) - order.indexOf(b.role))
  const why = summary({ mode, skills }, main?.name, missing)
  const route = {
    id: randomUUID(),
    mode,
    fits: main !== undefined,
    skills,
    first: skills[0]?.name,
    penalties,
    rules,
    why,
  }
  unlessUnavailable(context, () => record(context, request, route))
  return route
}
