import { isRecord } from '../../core/values.ts'
import type { Answer, Tool } from './models/provider.ts'

export const tool: Tool = {
  name: 'generate_workflow',
  description: 'Hand in the whole workflow. It is checked, then run once with stand-ins for nodes that reach outside.',
  schema: {
    type: 'object',
    properties: {
      draft: { type: 'string', description: 'The YAML draft.' },
      input: { type: 'object', description: 'A typical item from the trigger, such as {"body": {…}} for a webhook.' },
      outputs: {
        type: 'object',
        description: 'By node name, a typical item or list of items from each node whose reply later nodes read.',
      },
    },
    required: ['draft'],
  },
}

export interface Reply {
  draft: string
  input?: Record<string, unknown>
  outputs?: Record<string, unknown>
}

function written({ text }: Answer): unknown {
  try {
    const value = JSON.parse(text.replace(/^\s*```(json)?|```\s*$/g, ''))
    return value.arguments ?? value.parameters ?? value
  } catch {
    return { draft: /\bnodes"?\s*:/.test(text) ? text : undefined }
  }
}

/** The workflow in an answer. Small models write their tool call as text, or give the draft alone or as an object. */
export function replyIn(answer: Answer): Reply | undefined {
  const call = answer.call ?? written(answer)
  if (!isRecord(call)) return undefined
  const draft = 'nodes' in call ? call : (call.draft ?? call.workflow)
  const text = isRecord(draft) ? JSON.stringify(draft) : draft
  if (typeof text !== 'string' || !text.trim()) return undefined
  const record = (value: unknown) => (isRecord(value) && Object.keys(value).length > 0 ? value : undefined)
  // A text of one line could be taken for a path, and a model must not choose files to read.
  return { draft: `${text.trimEnd()}\n`, input: record(call.input), outputs: record(call.outputs) }
}
