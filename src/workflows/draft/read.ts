import { FlowjigError } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { readText } from '../../platform/files.ts'
import { checkExtent, checkJsonSize, maxFileBytes } from '../../platform/limits.ts'
import type { Workflow } from '../workflow.ts'
import { isPath } from './input.ts'
import { flawIn } from './shape.ts'
import { isJsonWorkflow, jsonSource, type Source } from './source.ts'

export type { Source }

const fences = /^( {0,3})(`{3,}|~{3,})[^\n`]*\n([\s\S]*?)(?:^\1\2[ \t]*\r?$|(?![\s\S]))/gm

/** The part of a text that holds the workflow: all of it, or the longest code block of a reply that has nodes. */
function unfenced(text: string): { start: number; end: number } {
  let best = { start: text.startsWith('\ufeff') ? 1 : 0, end: text.length }
  let longest = 0
  if (!/```|~~~/.test(text) || /^\s*\{/.test(text)) return best
  for (const found of text
    .replace(/^\ufeff/, ' ')
    .replace(/^ (?=[`~])/, '\n')
    .matchAll(fences)) {
    const body = found[3] ?? ''
    if (body.length <= longest || !/\bnodes"?\s*:/.test(body)) continue
    const start = text.indexOf('\n', found.index) + 1
    best = { start, end: start + body.length }
    longest = body.length
  }
  return best
}

function tryJson(text: string): unknown {
  checkJsonSize(text, 'The workflow')
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/**
 * Reads a draft or n8n's JSON, given as text, as an object or by its path. Whatever is wrong inside it comes back in
 * `problems`, or is left in `workflow` for the rules. It throws only for a missing file or a broken limit.
 */
export async function readWorkflow(scope: Scope, input: unknown): Promise<Source> {
  const file = isPath(input) ? input : undefined
  const given = file ? readText(file) : typeof input === 'string' ? input : undefined
  const text = given?.includes('\n') ? given : given?.replaceAll('\r', '\n')
  if (text && text.length > maxFileBytes)
    throw new FlowjigError('limit', `The workflow is over ${maxFileBytes / 2 ** 20} MiB.`)
  const span = unfenced(text ?? '')
  const value = text === undefined ? input : tryJson(text.slice(span.start, span.end))
  checkExtent(value, 'The workflow')
  if (isJsonWorkflow(value) || (text === undefined && !value)) return jsonSource(value, { file, text, span })
  const { draftSource } = await import('./draft-source.ts')
  return draftSource(scope, value, { file, text, span })
}

/** The workflow of a source that has no problems and a sound shape. */
export function soundWorkflowOf({ workflow, problems, file }: Source): Workflow {
  if (problems.length > 0) {
    const lines = problems.map(({ message, node, line, column }) => {
      const place = [file ?? (line && 'line'), line && `${line}:${column}`].filter(Boolean).join(file ? ':' : ' ')
      return [place, node, message].filter(Boolean).join(': ')
    })
    throw new FlowjigError('invalid', lines.join('\n'))
  }
  const flaw = flawIn(workflow ?? {})
  if (flaw) throw new FlowjigError('invalid', `${file ?? 'This'} is not a sound n8n workflow: ${flaw}.`)
  return { ...workflow, connections: workflow.connections ?? {} }
}

/** The same, with a name for a copy from the clipboard, which has none. */
export function workflowOf(source: Source): Workflow {
  const { name = 'My workflow', ...rest } = soundWorkflowOf(source)
  return { name, ...rest }
}

export const requireWorkflow = async (scope: Scope, input: unknown): Promise<Workflow> =>
  workflowOf(await readWorkflow(scope, input))
