import type { Catalog } from '../catalog/catalog.ts'
import { activeRules, analyse, type CheckOptions, type Finding, findIn, findingsOf } from './check.ts'
import type { Change, Issue } from './issue.ts'
import type { Fix } from './rule.ts'

export interface Repair<T> {
  workflow: T
  fixes: Change[]
  /** What is left. */
  issues: Issue[]
}

/** One fix can uncover another mistake, but not without end. */
const maxPasses = 10

function uncontested(findings: Finding[]): { issue: Issue; fix: Fix }[] {
  const mendable = findings.flatMap(({ issue, fix }) => (fix ? [{ issue, fix }] : []))
  const claimed = new Map<object, string[]>()
  for (const { claims } of mendable.map(({ fix }) => fix)) {
    if (claims) claimed.set(claims[0], [...(claimed.get(claims[0]) ?? []), claims[1]])
  }
  return mendable.filter(
    ({ fix: { claims } }) => !claims || claimed.get(claims[0])?.filter((key) => key === claims[1]).length === 1,
  )
}

/** Mends what has exactly one right answer, in a copy. */
export function repairWorkflow<T>(given: T, catalog: Catalog, options: CheckOptions = {}): Repair<T> {
  const workflow = structuredClone(given)
  const fixes: Change[] = []
  const repairing = activeRules(options).filter(({ repair }) => repair)
  let analysis = analyse(workflow, catalog)
  for (let pass = 0, before = -1; pass < maxPasses && fixes.length > before; pass++) {
    before = fixes.length
    for (const rule of repairing) {
      const mendable = uncontested(findingsOf([rule], analysis))
      for (const { issue, fix } of mendable) {
        const { severity, ...where } = issue
        fix.apply()
        fixes.push({ ...where, message: fix.message })
      }
      if (mendable.length > 0) analysis = analyse(workflow, catalog)
    }
  }
  return { workflow, fixes, issues: findIn(analysis, options).map(({ issue }) => issue) }
}
