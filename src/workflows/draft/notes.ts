import type { WorkflowNode } from '../workflow.ts'
import { type Fields, isFields, listOf } from './values.ts'

export const noteType = 'n8n-nodes-base.stickyNote'

export const isNote = (node: WorkflowNode): boolean => node.type === noteType

export const usualNote = { width: 240, height: 160, color: 1 }

/** A sticky note, written as its text or as `[text, width, height, color]`, in the form of any other node. */
export function expandNote(written: unknown): Fields {
  const [content = '', width, height, color] = listOf(written)
  const given = Object.entries({ content, width, height, color }).filter(
    ([key, value]) => value !== undefined && value !== Object(usualNote)[key],
  )
  return { stickyNote: isFields(written) ? written : Object.fromEntries(given) }
}

/** The reverse, or undefined for any other node and for a note that holds more than that. */
export function shortenNote(short: unknown): unknown {
  if (!isFields(short) || Object.keys(short).length > 1 || !isFields(short.stickyNote)) return undefined
  const { content, width, height, color, ...rest } = short.stickyNote
  if (typeof content !== 'string' || Object.keys(rest).length > 0) return undefined
  if ((width ?? height ?? color) === undefined) return content
  return [content, width ?? usualNote.width, height ?? usualNote.height, ...listOf(color)]
}
