import type { Property } from '../../catalog/description.ts'
import type { WorkflowNode } from '../../workflow.ts'
import type { Fields } from '../values.ts'

/** Where a value stands. */
export interface Place {
  node: Pick<WorkflowNode, 'type' | 'typeVersion'>
  /** All of the node's parameters. */
  root: Fields
  property: Property
  complain(message: string): void
}

/** The short way to write one type of parameter. The writer uses it only where it reads back the same. */
export interface Form {
  expand(written: unknown, place: Place): unknown
  shorten(stored: unknown, place: Place): unknown
  /** A stored value without what only n8n's editor uses. */
  essence(stored: unknown): unknown
}
