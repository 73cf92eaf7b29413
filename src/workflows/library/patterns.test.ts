import fc from 'fast-check'
import { expect, test } from 'vitest'
import { dayMs } from './builds.ts'
import { analyse } from './patterns.ts'

const now = Date.UTC(2027, 0, 1)

/** A build so many days ago, with the rules that failed in each attempt. */
const build = (daysAgo, ...attempts) => ({
  time: now - daysAgo * dayMs,
  warnedRules: [],
  attempts: attempts.map((rules) => ({
    valid: rules.length === 0,
    failed: rules.map((rule) => ({ rule, example: `${rule} is wrong`, blocking: true })),
  })),
})
const clean = (daysAgo, count = 5) => Array.from({ length: count }, () => build(daysAgo, []))
const patternsIn = (builds, days = 30) => analyse(builds, days, now).patterns

test('the score is confidence × impact × recency × (1 + stickiness)', () => {
  const [sticky, mended] = patternsIn([build(14, ['a', 'b'], ['a'], []), build(0, [])])
  expect(sticky).toMatchObject({
    rule: 'a',
    confidence: 0.5,
    impact: 1,
    recency: 0.5,
    stickinessBoost: 0.25,
    score: 0.3125,
  })
  expect(mended).toMatchObject({ rule: 'b', stickinessBoost: 0, score: 0.25 })
})

test('a resolved pattern expires after 90 days, and is then new if it fails again', () => {
  expect(patternsIn([build(100, ['a']), ...clean(89)])).toMatchObject([{ state: 'resolved' }])
  expect(patternsIn([build(100, ['a']), ...clean(91)])).toEqual([])
  expect(patternsIn([build(100, ['a']), ...clean(89), build(0, ['a'])])).toMatchObject([{ regressed: true }])
  expect(patternsIn([build(100, ['a']), ...clean(91), build(0, ['a'])])).toMatchObject([
    { state: 'draft', regressed: false },
  ])
})

test('a failure starts the count of clean builds again, and a prompt with no attempt is no clean build', () => {
  const builds = [build(3, ['a']), ...clean(3, 4), build(2, ['a']), ...clean(2, 4), build(1)]
  expect(patternsIn(builds)).toMatchObject([{ state: 'draft', cleanBuilds: 4 }])
})

test('regressions come before confirmed patterns, and those before drafts', () => {
  const builds = [build(25, ['back']), ...clean(25), ...[24, 24, 24].map((day) => build(day, ['old']))]
  const order = patternsIn([...builds, build(23, ['back']), build(0, ['new']), build(0, ['new'])])
  expect(order.map(({ rule }) => rule)).toEqual(['back', 'old', 'new'])
  expect(order[2].score).toBeGreaterThan(order[0].score)
})

test('it counts rules that fail together, within the days asked for', () => {
  const builds = [build(40, ['a', 'b']), build(2, ['b'], ['a', 'c'], []), build(1, [])]
  expect(analyse(builds, 30, now)).toMatchObject({ builds: 2, firstTryRate: 0.5, meanAttempts: 2, coOccurrence: [] })
  expect(analyse(builds, 60, now).coOccurrence).toEqual([{ rules: ['a', 'b'], builds: 2 }])
})

test('a rule is resolved exactly when the last five builds are clean of it, and ten at most are warned of', () => {
  const rules = fc.uniqueArray(fc.constantFrom(...'abcdefghijklmn'), { maxLength: 4 })
  fc.assert(
    fc.property(fc.array(rules, { maxLength: 30 }), (failures) => {
      const patterns = patternsIn(failures.map((each) => build(0, each)))
      const open = patterns.filter(({ state }) => state !== 'resolved').map(({ rule }) => rule)
      expect(new Set(open)).toEqual(new Set(failures.slice(-5).flat()))
      expect(patterns.filter(({ inPrompt }) => inPrompt)).toHaveLength(Math.min(10, open.length))
    }),
  )
})
