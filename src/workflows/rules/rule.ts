import type { Analysis, Node } from './analysis.ts'
import type { Issue } from './issue.ts'

export type Path = (string | number)[]

/** Where a finding is. Nodes, links and values are all places. */
export interface Place {
  readonly node?: Node
  /** From the top of the workflow. */
  readonly path: Path
}

export const within = (place: Place, ...keys: Path): Place => ({ node: place.node, path: [...place.path, ...keys] })

/** The one right answer to a finding. Where there may be two, the message suggests and there is no fix. */
export interface Fix {
  /** What it changes, in the past tense. */
  message: string
  /** The object and key that it writes. Where two fixes claim the same, neither is the one right answer. */
  claims?: [object, string]
  /** Changes the analysed workflow in place. Only one rule's fixes run before the next analysis. */
  apply(): void
}

export interface Details {
  /** Where this finding is not as grave as its rule. */
  severity?: Issue['severity']
  fix?: Fix
  /** The position within a text value. */
  offset?: number
  /** Whether it is about the key at its place, and not the value. */
  onKey?: boolean
}

export type Report = (place: Place, message: string, details?: Details) => void

export interface Rule {
  id: string
  severity: Issue['severity']
  /** What it finds and why that matters, for the rule reference. */
  description: string
  /** What repair does about it, if anything. */
  repair?: string
  check(workflow: Analysis, report: Report): void
}
