import type { Workflow } from '../workflow.ts'
import { checkNodeCount } from './limits.ts'
import { jsonSpots, type Path, type Position, positionsIn, type Span, type Spot, spanOf, spotAt } from './spots.ts'
import { isFields } from './values.ts'

interface Problem extends Partial<Position> {
  message: string
  node?: string
}

/** A workflow with the text that it came from. */
export interface Source {
  /** JSON is passed on as it is, however malformed, so that the rules can say what is wrong with it. */
  workflow: Workflow
  form: 'draft' | 'json'
  file?: string
  text?: string
  /** A draft as it was written, before compiling. */
  written?: unknown
  /** Errors of syntax, links and short forms. */
  problems: Problem[]
  /** The syntax is too broken for `workflow` to mean anything. */
  unreadable: boolean
  /** Where a path within a node stands in the text, or without a node, a path within the workflow. */
  locate(node?: string, path?: Path): Position | undefined
  /** The text for a changed workflow, in the form that this one came in. A draft keeps its comments. */
  rewrite(changed: Workflow): Promise<string>
}

export interface Given {
  file?: string
  text?: string
  /** The part of the text that holds the workflow. */
  span: Span
}

/** Computes a value when it is first asked for. */
export function lazy<T>(compute: () => T): () => T {
  let value: T | undefined
  return () => {
    value ??= compute()
    return value
  }
}

/** Where the workflow is inside an API's reply, a template or an export of one. */
function envelopeOf(value: unknown, depth = 0): Path | undefined {
  if (typeof value !== 'object' || value === null || depth > 3) return undefined
  // A template lists its node types under "nodes", beside the workflow itself.
  const keys = Array.isArray(value) ? (value.length === 1 ? [0] : []) : ['workflow', 'data']
  for (const key of keys) {
    const inner = envelopeOf((value as Record<string, unknown>)[key], depth + 1)
    if (inner) return [key, ...inner]
  }
  return 'nodes' in value ? [] : undefined
}

/** Whether a parsed value is meant as n8n's JSON, and not as a draft written with braces. */
export function isJsonWorkflow(value: unknown): boolean {
  if (!isFields(value)) return value !== undefined
  if ('links' in value || 'flow' in value || 'edges' in value) return false
  if (Array.isArray(value.connections) && typeof value.connections[0] === 'string') return false
  return !isFields(value.nodes) || isFields(value.connections)
}

export function jsonSource(value: unknown, { file, text, span }: Given, root?: Spot): Source {
  const envelope = envelopeOf(value) ?? []
  const workflow = envelope.reduce((outer, key) => Object(outer)[key], value) as Workflow
  checkNodeCount(workflow)
  const list = isFields(value) && !('nodes' in value) ? value.data : value
  const several = Array.isArray(list) && list.length > 1 && envelopeOf(list[0]) ? list.length : 0
  const spot = lazy(() => spotAt(root ?? jsonSpots(text?.slice(0, span.end) ?? '', span.start), envelope))
  const position = lazy(() => positionsIn(text ?? ''))
  const indexes = lazy(() => new Map([workflow?.nodes].flat().map((node, index) => [node?.name, index])))
  return {
    workflow,
    form: 'json',
    file,
    text,
    problems: several ? [{ message: `This holds ${several} workflows. Give one at a time.` }] : [],
    unreadable: several > 0,
    locate(node, path = []) {
      if (text === undefined) return undefined
      const index = node === undefined ? undefined : indexes().get(node)
      const found = spotAt(spot(), index === undefined ? path : ['nodes', index, ...path])
      const named = found.key ? found : (found.parts?.get('name') ?? found)
      return position()(spanOf(named))
    },
    async rewrite(changed) {
      if (text === undefined) return `${JSON.stringify(changed, null, 2)}\n`
      const { start, end } = spot()
      const old = text.slice(start, end)
      const margin = /\n([ \t]*)\}$/.exec(old)?.[1] ?? ''
      const indent = /\n([ \t]+)/.exec(old)?.[1]?.slice(margin.length)
      const lines = JSON.stringify(changed, null, indent).replaceAll(
        '\n',
        (old.includes('\r\n') ? '\r\n' : '\n') + margin,
      )
      return text.slice(0, start) + lines + text.slice(end)
    },
  }
}
