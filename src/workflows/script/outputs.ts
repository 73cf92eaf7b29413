import type { OutputSchema } from '../catalog/description.ts'
import { isExpression } from './parse.ts'
import { anyValues, assign, isFixed, made, names, type Output, option, records } from './producer.ts'
import { set } from './set-output.ts'
import { derived, exactly, fieldOf, listOf, number, type Shape, text, unknown, withoutField } from './shape.ts'

const aggregate: Output = (node) => {
  const { view, input } = node
  if (view.value('aggregate') === 'aggregateAllItemData') {
    return assign(made(node, {}), [[view.value('destinationFieldName'), listOf(input())]], false)
  }
  const dotted = !option(node, 'disableDotNotation')
  const entries = records(view.value('fieldsToAggregate'), 'fieldToAggregate').map(
    ({ fieldToAggregate: field, outputFieldName, renameField }): [unknown, Shape] => [
      (renameField && outputFieldName) || (dotted && isFixed(field) ? field.split('.').pop() : field),
      listOf(derived(input())),
    ],
  )
  return assign(made(node, {}), entries, dotted)
}

const prefixes: Record<string, string> = {
  append: 'appended',
  concatenate: 'concatenated',
  countUnique: 'unique_count',
}

const summarize: Output = (node) => {
  const groups = names(node.view.value('fieldsToSplitBy'))
  const fields = records(node.view.value('fieldsToSummarize'), 'values')
  if (!groups || option(node, 'outputFormat') === 'singleItem') return undefined
  if (!fields.every(({ field, aggregation = 'count' }) => isFixed(field) && isFixed(aggregation))) return undefined
  const totals = fields.map(
    ({ field, aggregation = 'count' }) => `${prefixes[String(aggregation)] ?? aggregation}_${field}`,
  )
  return made(node, anyValues([...groups, ...totals].map((key) => key.replace(/[\]["]/g, '').replace(/[ .]/g, '_'))))
}

const splitOut: Output = (node) => {
  const { view, input } = node
  const [field, ...others] = names(view.value('fieldToSplitOut')) ?? []
  const destination = option(node, 'destinationFieldName')
  const include = view.value('include')
  if (!field || others.length > 0 || field === '$binary' || include === 'selectedOtherFields') return undefined
  const list = field.split('.').reduce(fieldOf, input())
  const element = list.element ?? derived(list)
  const base = include === 'allOtherFields' ? withoutField(input(), field) : made(node, {})
  if (destination || include === 'allOtherFields') return assign(base, [[destination || field, element]], false)
  return element.type === 'object' ? element : derived(element)
}

const isOneOf = (value: unknown, choices: unknown[]) => choices.includes(value)

const merge: Output = (node) => {
  const isSuffixed = JSON.stringify(option(node, 'clashHandling') ?? '').includes('addSuffix')
  return isOneOf(node.view.value('mode'), ['append', 'combine', 'chooseBranch']) && !isSuffixed
    ? node.input()
    : undefined
}

const form: Output = (node) => {
  const fields = records(node.view.value('formFields'), 'values')
  const keys = fields.map(({ fieldName, fieldLabel, elementName }) =>
    node.version >= 2.4 ? fieldName || fieldLabel || elementName : (fieldLabel ?? fieldName ?? elementName),
  )
  if (node.view.value('defineForm') === 'json' || node.view.value('operation') === 'completion') return undefined
  if (keys.some(isExpression)) return undefined
  return made(node, {
    ...anyValues([...keys.filter(Boolean), 'formQueryParameters', 'headers', 'user']),
    submittedAt: text,
    formMode: text,
  })
}

const executeWorkflowTrigger: Output = (node) => {
  if (node.view.value('inputSource') !== 'workflowInputs') return undefined
  return made(node, anyValues(records(node.view.value('workflowInputs'), 'values').map(({ name }) => name)))
}

const httpRequest: Output = (node) => {
  const [response] = records(option(node, 'response'), 'response')
  if (node.version < 3 || response?.fullResponse !== true) return undefined
  const body = response.outputPropertyName ?? 'data'
  return isFixed(body)
    ? made(node, { ...anyValues(['body', 'headers', body]), statusCode: number, statusMessage: text })
    : undefined
}

const html: Output = (node) => {
  const operation = node.view.value('operation')
  if (operation === 'generateHtmlTemplate') return made(node, { html: text })
  if (operation === 'convertToHtmlTable') return made(node, { table: text })
  const entries = records(node.view.value('extractionValues'), 'values')
  return assign(
    made(node, {}),
    entries.map(({ key }) => [key, { source: node.name }]),
    false,
  )
}

/** The node's own result is written beside the fields that came in. */
const adds =
  (parameter: string): Output =>
  (node) =>
    assign(node.input(), [[node.view.value(parameter), { source: node.name }]])

const bag: Shape = { type: 'object' }
const same: Output = ({ input }) => input()
const fixed =
  (keys: string, complete?: Shape['complete']): Output =>
  (node) =>
    made(node, anyValues(keys.split(',')), complete)

/** n8n's schemas of Gmail show the raw form, and the simple one is the default. */
const simpleMail: Output = (node) =>
  node.view.value('simple') === true
    ? fixed(
        'id,threadId,snippet,payload,sizeEstimate,historyId,internalDate,labels,From,To,Cc,Bcc,Subject',
        'likely',
      )(node)
    : undefined

/** By kind of node. Each is n8n's own code read closely, and is held to a real n8n by the tests. */
export const knownOutputs = new Map<string, Output>(
  Object.entries({
    ...Object.fromEntries(
      ['if', 'filter', 'switch', 'noOp', 'limit', 'sort', 'splitInBatches', 'ai.textClassifier'].map((type) => [
        type,
        same,
      ]),
    ),
    removeDuplicates: same,
    respondToWebhook: (node) =>
      node.view.value('enableResponseOutput') || node.version === 1.3 ? undefined : node.input(),
    wait: (node) => (isOneOf(node.view.value('resume'), ['timeInterval', 'specificTime']) ? node.input() : undefined),
    manualTrigger: (node) => made(node, {}),
    webhook: (node) =>
      made(node, {
        ...anyValues(['body', 'webhookUrl', 'executionMode', 'jwtPayload']),
        query: bag,
        headers: bag,
        params: bag,
      }),
    scheduleTrigger: fixed(
      'timestamp,Readable date,Readable time,Day of week,Year,Month,Day of month,Hour,Minute,Second,Timezone',
    ),
    errorTrigger: fixed('execution,workflow,trigger'),
    // The chat widget sends these, but any client may post more.
    'ai.chatTrigger': fixed('chatInput,sessionId,action,metadata,files', 'likely'),
    formTrigger: form,
    form,
    executeWorkflowTrigger,
    gmailTrigger: simpleMail,
    gmail: (node) => (node.view.value('resource') === 'message' ? simpleMail(node) : undefined),
    executeCommand: fixed('exitCode,stdout,stderr'),
    'ai.agent': (node) =>
      node.version < 1.6
        ? undefined
        : made(node, {
            output: node.view.value('hasOutputParser') === false ? text : unknown,
            intermediateSteps: unknown,
          }),
    'ai.chainLlm': (node) => (node.view.value('hasOutputParser') === false ? fixed('text', 'likely')(node) : undefined),
    'ai.informationExtractor': fixed('output'),
    set,
    aggregate,
    summarize,
    splitOut,
    merge,
    httpRequest,
    html,
    markdown: adds('destinationKey'),
    crypto: adds('dataPropertyName'),
  } satisfies Record<string, Output>),
)

/** n8n drew its schemas from sample runs, so they say which fields are likely, and nothing sure of their types. */
export function schemaShape({ type, properties, items }: OutputSchema, source: string): Shape {
  if (type === 'array' && items) return { element: schemaShape(items, source), source }
  if (!properties) return { source }
  const fields = new Map(Object.entries(properties).map(([key, schema]) => [key, schemaShape(schema, source)]))
  return exactly(fields, { source, complete: 'likely' })
}
