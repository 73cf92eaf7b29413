import { type Build, dayMs, isFirstTry, rulesOf, tally } from './builds.ts'
import type { Analysis, Pattern } from './shapes.ts'

const usualDays = 30
export const mostWarnings = 10
const failuresToConfirm = 3
const cleanBuildsToResolve = 5
const daysToExpire = 90
const halfLifeDays = 14
const mostStickiness = 0.5
const mostPairs = 10

/** A rule's run of failures, since it first failed or was last forgotten. */
interface Life {
  failed: Build[]
  cleanBuilds: number
  regressed: boolean
  resolvedAt?: number
}

const hasExpired = ({ resolvedAt }: Life, now: number) =>
  resolvedAt !== undefined && now - resolvedAt > daysToExpire * dayMs

/** Plays the builds through in order. Patterns are never stored, so no upgrade has any to migrate or lose. */
function livesOf(builds: Build[]): Map<string, Life> {
  const lives = new Map<string, Life>()
  for (const build of builds) {
    const rules = rulesOf(build)
    for (const [rule, life] of lives) {
      if (hasExpired(life, build.time)) lives.delete(rule)
      else if (!rules.includes(rule) && ++life.cleanBuilds === cleanBuildsToResolve) life.resolvedAt = build.time
    }
    for (const rule of rules) {
      const { failed = [], regressed = false, resolvedAt } = lives.get(rule) ?? {}
      failed.push(build)
      lives.set(rule, { failed, cleanBuilds: 0, regressed: regressed || resolvedAt !== undefined })
    }
  }
  return lives
}

const share = (part: number, whole: number) => (whole > 0 ? part / whole : 0)
const mostFirst = (counts: Record<string, number>) => Object.entries(counts).sort((a, b) => b[1] - a[1])
const timeText = (time: number) => new Date(time).toISOString()

function patternOf(rule: string, life: Life, recent: Build[], since: number, now: number): Pattern {
  const findingsIn = ({ attempts }: Build) => attempts.map(({ failed }) => failed.find((each) => each.rule === rule))
  const failed = life.failed.filter(({ time }) => time >= since).map(findingsIn)
  const retries = failed.flatMap((findings) => findings.slice(1).filter((_, at) => findings[at]))
  const lastFailedAt = life.failed.at(-1)?.time ?? 0
  const warned = recent.filter(({ warnedRules }) => warnedRules.includes(rule))
  // The latest first, so that it wins among equals.
  const examples = life.failed.toReversed().flatMap((build) => findingsIn(build).find(Boolean)?.example ?? [])

  const confidence = share(failed.length, recent.length)
  const impact = 0.5 + 0.5 * share(failed.filter((each) => each.some((found) => found?.blocking)).length, failed.length)
  const recency = 0.5 ** (Math.max(0, now - lastFailedAt) / (halfLifeDays * dayMs))
  const stickinessBoost = mostStickiness * share(retries.filter(Boolean).length, retries.length)
  const resolved = life.resolvedAt !== undefined
  return {
    rule,
    state: resolved ? 'resolved' : life.regressed || life.failed.length >= failuresToConfirm ? 'confirmed' : 'draft',
    regressed: life.regressed && !resolved,
    score: confidence * impact * recency * (1 + stickinessBoost),
    confidence,
    impact,
    recency,
    stickinessBoost,
    failures: failed.length,
    cleanBuilds: life.cleanBuilds,
    lastFailedAt: timeText(lastFailedAt),
    resolvedAt: life.resolvedAt === undefined ? undefined : timeText(life.resolvedAt),
    example: mostFirst(tally(examples))[0]?.[0] ?? '',
    warned: { builds: warned.length, passed: warned.filter((build) => !findingsIn(build).some(Boolean)).length },
    inPrompt: false,
  }
}

const rank = ({ regressed, state }: Pattern) => (regressed ? 0 : { confirmed: 1, draft: 2, resolved: 3 }[state])

export const byPriority = (a: Pattern, b: Pattern): number => rank(a) - rank(b) || b.score - a.score

function pairsIn(build: Build): string[] {
  const rules = rulesOf(build).sort()
  return rules.flatMap((rule, at) => rules.slice(at + 1).map((other) => `${rule} ${other}`))
}

/** States follow from all the builds, and figures from those of the last `days`. */
export function analyse(all: readonly Build[], days = usualDays, now = Date.now()): Analysis {
  const builds = all.filter(({ attempts }) => attempts.length > 0)
  const since = now - days * dayMs
  const recent = builds.filter(({ time }) => time >= since)
  const patterns = [...livesOf(builds)]
    .filter(([, life]) => !hasExpired(life, now))
    .map(([rule, life]) => patternOf(rule, life, recent, since, now))
    .filter(({ state, failures }) => state === 'resolved' || failures > 0)
    .sort(byPriority)
    .map((each, at) => ({ ...each, inPrompt: at < mostWarnings && each.state !== 'resolved' }))
  return {
    version: 1,
    days,
    builds: recent.length,
    firstTryRate: share(recent.filter(isFirstTry).length, recent.length),
    meanAttempts: share(recent.flatMap(({ attempts }) => attempts).length, recent.length),
    attemptsPerBuild: tally(recent.map(({ attempts }) => String(attempts.length))),
    patterns,
    coOccurrence: mostFirst(tally(recent.flatMap(pairsIn)))
      .filter(([, together]) => together > 1)
      .slice(0, mostPairs)
      .map(([pair, together]) => ({ rules: pair.split(' '), builds: together })),
  }
}
