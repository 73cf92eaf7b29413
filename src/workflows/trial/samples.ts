import { isRecord } from '../../core/values.ts'
import type { OutputSchema } from '../catalog/description.ts'
import type { NodeType } from '../catalog/node-type.ts'
import { jsonIn } from '../n8n/json.ts'
import type { Parameters, WorkflowNode } from '../workflow.ts'
import type { Reply } from './replies.ts'

const moment = '2030-01-07T09:00:00.000Z'

function sampleText(name: string): string {
  if (/e-?mail/i.test(name)) return 'someone@example.com'
  if (/url|link|href/i.test(name)) return 'https://example.com/'
  return /date|time|(_a|[a-z]A)t$/.test(name) ? moment : `sample ${name}`
}

type Schema = OutputSchema & { enum?: unknown[] }

function fromSchema({ type, properties, items, enum: choices }: Schema, name = 'value', depth = 0): unknown {
  if (choices) return choices[0]
  const kind = [type].flat().find((each) => each !== 'null') ?? (properties && 'object')
  if (kind === 'array') return items && depth < 5 ? [fromSchema(items, name, depth + 1)] : []
  if (kind === 'number' || kind === 'integer') return 1
  if (kind === 'boolean') return true
  if (kind !== 'object') return type === 'null' ? null : sampleText(name)
  const fields = depth < 5 ? Object.entries(properties ?? {}) : []
  return Object.fromEntries(fields.map(([key, schema]) => [key, fromSchema(Object(schema), key, depth + 1)]))
}

const listIn = (value: unknown, group: string): Parameters[] => [Object(value)[group] ?? []].flat().filter(isRecord)

const fromFields = (fields: Parameters[]) =>
  Object.fromEntries(
    fields.map((field) => {
      const name = String(field.fieldName || field.fieldLabel || field.name)
      const type = String(field.fieldType ?? field.type)
      const [choice] = listIn(field.fieldOptions, 'values')
      return [
        name,
        choice?.option ?? (['email', 'date'].includes(type) ? sampleText(type) : fromSchema({ type }, name)),
      ]
    }),
  )

/** The shape that an output parser or an extractor is told to give. */
function structured(parameters: Parameters): unknown {
  if (parameters.attributes) return fromFields(listIn(parameters.attributes, 'attributes'))
  return (
    jsonIn(parameters.jsonSchemaExample) ?? fromSchema(Object(jsonIn(parameters.inputSchema ?? parameters.jsonSchema)))
  )
}

export const webhookItem = {
  headers: {},
  params: {},
  query: {},
  body: {},
  webhookUrl: 'https://example.com/webhook',
  executionMode: 'production',
}

const form = ({ formFields }: Parameters) => ({
  ...fromFields(listIn(formFields, 'values')),
  submittedAt: moment,
  formMode: 'production',
})
const chat = () => ({ sessionId: 'sample-session', action: 'sendMessage', chatInput: 'Hello' })

/** Outputs that n8n has no schema for, or that follow from the node's parameters. */
const byType: Record<string, (parameters: Parameters) => unknown> = {
  webhook: () => webhookItem,
  wait: (parameters) => (parameters.resume === 'form' ? form(parameters) : webhookItem),
  formTrigger: form,
  form,
  chatTrigger: chat,
  manualChatTrigger: chat,
  manualTrigger: () => ({}),
  scheduleTrigger: () => ({
    ...{ timestamp: moment, 'Readable date': 'January 7th 2030, 9:00:00 am', 'Readable time': '9:00:00 am' },
    ...{ 'Day of week': 'Monday', Year: '2030', Month: 'January', 'Day of month': '07' },
    ...{ Hour: '09', Minute: '00', Second: '00', Timezone: 'UTC (UTC+00:00)' },
  }),
  executeWorkflowTrigger: ({ workflowInputs, jsonExample }) =>
    jsonIn(jsonExample) ?? fromFields(listIn(workflowInputs, 'values')),
  errorTrigger: () => ({
    execution: {
      ...{ id: '1', url: 'https://example.com/execution/1', lastNodeExecuted: 'Some node', mode: 'trigger' },
      error: { message: 'sample error', stack: 'sample stack' },
    },
    workflow: { id: '1', name: 'Some workflow' },
  }),
  agent: () => ({ output: 'sample answer' }),
  chainLlm: () => ({ text: 'sample answer' }),
  informationExtractor: (parameters) => ({ output: structured(parameters) }),
}

/** Nodes whose output is their input, perhaps with more; or for which nothing better can be guessed. */
const passesOn =
  /\.(textClassifier|sentimentAnalysis|executeWorkflow|editImage|code|merge|crypto|evaluation|timeSaved)$/

/** What a node is taken to give when the caller does not say. `parser` is its output parser, if it has one. */
export function usualReply(
  node: WorkflowNode,
  known: NodeType | undefined,
  parser?: { node: WorkflowNode; known?: NodeType },
): Reply {
  const read = (each: WorkflowNode, type?: NodeType) => type?.view(each.parameters).resolved() ?? each.parameters
  const parameters = read(node, known)
  const made = () => {
    if (parser && parameters.hasOutputParser !== false) return { output: structured(read(parser.node, parser.known)) }
    if (parameters.operation === 'sendAndWait') return { data: { approved: true } }
    const short = node.type.slice(node.type.lastIndexOf('.') + 1)
    if (known && Object.hasOwn(byType, short)) return byType[short]?.(parameters)
    const schema = known?.outputSchema(node.parameters)
    return schema && fromSchema(schema)
  }
  const keep = passesOn.test(node.type) || parameters.operation === 'completion'
  const row = /\.(googleSheets|postgres|dataTable)$/.test(node.type) && isRecord(parameters.columns)
  const sample = [parameters.operation === 'completion' ? {} : made()].flat()[0]
  return { items: [{ json: isRecord(sample) ? sample : {} }], keep, row }
}
