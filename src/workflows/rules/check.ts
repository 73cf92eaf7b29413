import { FlowjigError, messageOf } from '../../core/errors.ts'
import { isRecord } from '../../core/values.ts'
import { redactText } from '../../platform/secrets.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { Analysis } from './analysis.ts'
import { type Issue, severities, unchecked } from './issue.ts'
import { rules } from './list.ts'
import type { Details, Path, Place, Report, Rule } from './rule.ts'

export interface CheckOptions {
  /** The ids of rules that are switched off. */
  off?: readonly string[]
}

/** An issue, with what it takes to find it in a file and to mend it. */
export interface Finding extends Details {
  issue: Issue
  /** From the top of the workflow. */
  path: Path
}

/** `a.b[0]["c d"]` */
const formatPath = (path: Path): string =>
  path
    .map((key) => (typeof key === 'string' && /^[\w$]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`))
    .join('')
    .replace(/^\./, '')

function issueOf(rule: Rule, { node, path }: Place, message: string, severity = rule.severity): Issue {
  const named = node?.name ? { node: node.name } : {}
  const relative = named.node && path[0] === 'nodes' ? path.slice(2) : path
  return { rule: rule.id, severity, ...named, path: formatPath(relative), message: redactText(message) }
}

export function findingsOf(chosen: Rule[], workflow: Analysis): Finding[] {
  const findings: Finding[] = []
  let rule: Rule
  const report: Report = (place, message, details) => {
    findings.push({ ...details, issue: issueOf(rule, place, message, details?.severity), path: place.path })
  }
  for (rule of chosen) {
    try {
      rule.check(workflow, report)
    } catch (error) {
      if (error instanceof FlowjigError && error.code === 'unavailable') throw error
      // Input too odd for one rule must not cost the findings of the others.
      const message = `The rule ${rule.id} could not read this workflow: ${messageOf(error)}. Look for a malformed value.`
      findings.push({ issue: { rule: unchecked, severity: 'warning', path: '', message }, path: [] })
    }
  }
  return findings
}

export const activeRules = ({ off }: CheckOptions): Rule[] =>
  off?.length ? rules.filter(({ id }) => !off.includes(id)) : rules

export const analyse = (workflow: unknown, catalog: Catalog): Analysis =>
  new Analysis(isRecord(workflow) ? workflow : {}, catalog)

const rank = ({ issue }: Finding) => severities.indexOf(issue.severity)

/** Errors first. */
export const findIn = (workflow: Analysis, options: CheckOptions): Finding[] =>
  findingsOf(activeRules(options), workflow).sort((a, b) => rank(a) - rank(b))

/** Any value at all may be passed: what is malformed gives findings. */
export const findAll = (workflow: unknown, catalog: Catalog, options: CheckOptions = {}): Finding[] =>
  findIn(analyse(workflow, catalog), options)

export const checkWorkflow = (workflow: unknown, catalog: Catalog, options?: CheckOptions): Issue[] =>
  findAll(workflow, catalog, options).map(({ issue }) => issue)
