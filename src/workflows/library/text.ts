import { count } from '../../core/values.ts'
import type { Analysis, Entry, HistoryPoint, Pattern, Seeded } from './shapes.ts'

const percent = (share: number) => `${Math.round(share * 100)}%`

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text

export const oneLine = (text: string, length: number): string => clipped(text.replace(/\s+/g, ' ').trim(), length)

export function entryLine({ id, name, sourceKind, cluster, deploys, trial }: Entry): string {
  const facts = [sourceKind, deploys && count(deploys, 'deploy'), trial && `trial ${trial.ok ? 'passed' : 'failed'}`]
  return `${id}  ${oneLine(name, 80)}  (${facts.filter(Boolean).join(', ')})  ${oneLine(cluster, 80)}`
}

export function seededText({ read, added, known, leftOut }: Seeded): string {
  const why = Object.entries(leftOut).map(([reason, number]) => `${reason} ${number}`)
  return `Read ${read}: added ${added}, already known ${known}.${why.length > 0 ? ` Left out: ${why.join(', ')}.` : ''}`
}

function patternLines({ rule, state, regressed, score, failures, stickinessBoost, warned, example }: Pattern): string {
  const facts = [
    `score ${score.toFixed(2)}`,
    `failed in ${count(failures, 'build')}`,
    stickinessBoost > 0 && 'sticky',
    warned.builds > 0 && `a warning worked in ${warned.passed} of ${warned.builds}`,
  ]
  return `${rule} (${regressed ? 'regression' : state}): ${facts.filter(Boolean).join(', ')}\n  ${example}`
}

export function patternsText(found: Analysis & { history: HistoryPoint[] }): string {
  const { builds, days, firstTryRate, attemptsPerBuild, patterns, coOccurrence, history } = found
  const depths = Object.entries(attemptsPerBuild).map(([depth, number]) => `${depth} in ${percent(number / builds)}`)
  const [first] = history
  return [
    builds > 0
      ? `${count(builds, 'build')} in ${count(days, 'day')}, ${percent(firstTryRate)} right at the first try. Attempts: ${depths.join(', ')}.`
      : `No build in ${count(days, 'day')}.`,
    ...patterns.map(patternLines),
    ...coOccurrence.map((pair) => `${pair.rules.join(' and ')} failed together in ${pair.builds} builds.`),
    ...(first && history.length > 1
      ? [
          `On ${first.time.slice(0, 10)}, ${percent(first.firstTryRate)} of ${first.builds} were right at the first try.`,
        ]
      : []),
  ].join('\n')
}
