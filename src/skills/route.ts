import { randomUUID } from 'node:crypto'
import type { Context } from '../core/operation.ts'
import { termOf, wordsOf } from '../platform/search/terms.ts'
import { installedSkills } from './library.ts'
import { isSpecified, modeOf } from './modes.ts'
import type { Mode, Route, Step } from './schemas.ts'
import { type Match, rounded, searchSkills } from './search.ts'
import type { Skill } from './shelf.ts'
import { record } from './trail.ts'

/** Below this score a match is a stray word. */
const leastFit = 0.25
/** A second skill is worth its tokens only where it scores this share of the first. */
const supportShare = 0.8
const mostMatched = 3

const rules = [
  "the person's request",
  "the project's instructions (AGENTS.md, CLAUDE.md)",
  'the approved plan and its verification',
  'the main skill',
  'the other skills, in order',
]

type Method = [name: string, role: Step['role'], why: string]
const proof: Method = ['verification', 'finish', 'prove the result before calling it done']

/** The skills that a kind of task needs whatever it is about. */
function methodsFor(mode: Mode, query: string): Method[] {
  const prepare: Method = isSpecified(query)
    ? ['planning', 'prepare', 'the request is specified: plan the steps, ask nothing twice']
    : ['brainstorming', 'prepare', 'settle what is wanted before building']
  const methods: Record<Mode, Method[]> = {
    explain: [],
    chore: [],
    write: [],
    plan: [prepare],
    review: [['code-review', 'support', 'how to review']],
    debug: [['debugging', 'support', 'find the cause before changing anything'], proof],
    build: [prepare, proof],
  }
  return methods[mode]
}

const termsOf = (text: string) => new Set(wordsOf(text).map(termOf))

/** The skills that the request asks for by name, and those that it rules out. */
function mentions(query: string) {
  const names = (pattern: RegExp) =>
    new Set([...query.toLowerCase().matchAll(pattern)].map((match) => match[1] ?? match[2] ?? ''))
  const refused = names(/\b(?:no|without|skip|don'?t use|do not use|not) (?:the |any )?[`$/]?([\w-]+)/g)
  const named = names(
    /\b(?:use|using|with|load|follow|run) (?:the )?`?([\w-]+)`? skill\b|(?:^|\s)[$/]([a-z][\w-]+)(?=\s|$)/g,
  )
  return { refused, named: [...named].filter((name) => !refused.has(name)) }
}

function conflict(skill: Skill, chosen: Skill): string | undefined {
  if (skill.conflicts.includes(chosen.name) || chosen.conflicts.includes(skill.name)) {
    return `conflicts with ${chosen.name}`
  }
  const [ours, theirs] = [termsOf(skill.description), termsOf(chosen.description)]
  const shared = [...ours].filter((term) => theirs.has(term)).length
  return shared > 0.6 * Math.max(ours.size, theirs.size) ? `does the same job as ${chosen.name}` : undefined
}

function reasonFor({ skill }: Match, query: string): string {
  const its = termsOf(`${skill.name} ${skill.description}`)
  const words = [...new Set(wordsOf(query))].filter((word) => its.has(termOf(word)))
  return words.length > 0 ? `matches ${words.slice(0, 5).join(', ')}` : 'near in meaning, or picked for such requests'
}

export async function routeRequest(context: Context, query: string): Promise<Route> {
  const installed = await installedSkills(context)
  const matches = (await searchSkills(context, query, 8)).filter(({ skill }) => !skill.manual)
  const { named, refused } = mentions(query)
  const told = modeOf(query)
  const mode = told ?? 'build'
  const steps: Step[] = []
  const penalties: Route['penalties'] = []

  /** Takes a skill into the route, unless it is ruled out or at odds with one already there: then it loses its score. */
  function offer(step: Step): void {
    const skill = installed.get(step.name)
    if (!skill || [...steps, ...penalties].some(({ name }) => name === step.name)) return
    const why = refused.has(step.name)
      ? 'the request rules it out'
      : steps.map(({ name }) => conflict(skill, installed.get(name) as Skill)).find(Boolean)
    if (why) penalties.push({ name: step.name, penalty: step.score, why })
    else steps.push(step)
  }

  const role = () => (steps.length === 0 ? 'main' : 'support')
  for (const name of named) offer({ name, role: role(), score: 1, why: 'the request names it' })
  for (const match of mode === 'chore' ? [] : matches) {
    const least = Math.max(leastFit, supportShare * (steps[0]?.score ?? 0))
    if (match.score < least || steps.length >= mostMatched) break
    offer({ name: match.skill.name, role: role(), score: match.score, why: reasonFor(match, query) })
  }
  const fits = steps.length > 0
  for (const [name, role, why] of fits || told ? methodsFor(mode, query) : []) {
    const matched = steps.find((step) => step.name === name)
    if (matched?.role === 'support') matched.role = role
    offer({ name, role, score: rounded(matches.find(({ skill }) => skill.name === name)?.score ?? 0), why })
  }

  const order = ['prepare', 'main', 'support', 'finish']
  const skills = steps.toSorted((a, b) => order.indexOf(a.role) - order.indexOf(b.role))
  const missing = named.filter((name) => !installed.has(name) && query.includes(`${name} skill`))
  const why = [
    fits
      ? `${steps[0]?.name} fits best.`
      : mode === 'chore'
        ? 'A chore needs no skill.'
        : 'No installed skill fits this request.',
    !fits && skills.length > 0 && `These are the general ones for a ${mode} task.`,
    missing.length > 0 && 'A skill that the request names is not installed: go on without it.',
  ]
  const route = {
    id: randomUUID(),
    mode,
    fits,
    skills,
    first: skills[0]?.name,
    penalties,
    rules,
    why: why.filter(Boolean).join(' '),
  }
  record(context, query, route)
  return route
}
