import { type Operation, present } from '../../core/operation.ts'
import type { ToolResult } from '../../core/tool.ts'
import { linesOf } from './filters.ts'

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

const textIn = ({ content = [] }: ToolResult) =>
  content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')

/** One way to read a tool's result: `outputs` is its structured content, else its JSON, else its text. */
export function partOf(result: ToolResult, part: string): unknown {
  if (part === 'content') return result.content ?? []
  const { structuredContent: structured } = result
  if (part === 'outputs' && structured !== undefined) return structured
  const text = textIn(result)
  if (part === 'outputs') return (/^\s*[[{]/.test(text) && jsonIn(text)) || text
  if (part === 'json') return jsonIn(text)
  return part === 'lines' ? linesOf(text) : text
}

/** A Flowjig operation's output in the shape of an upstream tool's result. */
export const resultOf = (operation: Operation, output: unknown): ToolResult =>
  operation.tool
    ? (output as ToolResult)
    : { content: [{ type: 'text', text: present(operation, output) }], structuredContent: output }

export const asResult = (value: unknown): ToolResult => ({
  structuredContent: value,
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
})
