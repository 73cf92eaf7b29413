import type { Action } from '../actions.ts'
import { isBuiltIn } from '../catalog.ts'
import type { NodeType } from '../node-type.ts'

/** What a node's description leaves unsaid. */
interface Guide {
  /** The version that it is true from. */
  since?: number
  /** Parameters in draft form, where the required ones alone would do nothing useful. */
  example?: Record<string, unknown>
  /** One output item, where n8n has no schema of it. */
  output?: string
  /** What models and people get wrong with it. */
  note?: string
}

const sql: Guide = {
  since: 2.1,
  example: { query: 'SELECT * FROM orders WHERE id = $1', options: { queryReplacement: '{{ [$json.id] }}' } },
  output: 'one item for each row',
  note: 'Pass values as $1, $2; never put {{ }} in the query.',
}
const select: Guide = {
  since: 2,
  example: { table: 'orders', returnAll: true, where: [{ column: 'id', value: '{{ $json.id }}' }] },
  output: 'one item for each row; the first 50 unless returnAll',
}
const matching: Guide = { example: { filters: [{ keyName: 'email', keyValue: '{{ $json.email }}' }] } }
const offByDefault: Guide = { note: 'n8n 2 has this node switched off unless its NODES_EXCLUDE is changed.' }
const prompted = { promptType: 'define', text: 'Summarize: {{ $json.text }}' }
const parsed = { jsonSchemaExample: { title: 'text', score: 5 } }
const fileInData = 'the file is in the binary field data'

/** By short type name, or by that and an action. */
const guides: Record<string, Guide> = {
  webhook: {
    example: { httpMethod: 'POST', path: 'orders' },
    output: '{body, query, headers, params}',
    note: 'Posted data is under $json.body. With responseMode: responseNode, every branch must end in respondToWebhook.',
  },
  respondToWebhook: {
    example: { respondWith: 'json', responseBody: { id: '{{ $json.id }}' }, options: { responseCode: 200 } },
    note: 'It answers once, from the first item; allIncomingItems answers with a list.',
  },
  scheduleTrigger: {
    example: { rule: [{ field: 'weeks', triggerAtDay: [1], triggerAtHour: 9 }] },
    note: 'Sunday is 0. Cron: {field: cronExpression, expression: "0 9 * * 1-5"}.',
  },
  formTrigger: {
    since: 2,
    example: { formTitle: 'Contact', formFields: [{ fieldLabel: 'Email', fieldType: 'email', requiredField: true }] },
    output: '{<each fieldLabel>, submittedAt}',
  },
  chatTrigger: { output: '{chatInput, sessionId}' },
  errorTrigger: {
    output: '{execution: {id, url, error: {message}, lastNodeExecuted}, workflow: {id, name}}',
    note: 'It fires only for workflows whose settings.errorWorkflow is this one.',
  },
  executeWorkflowTrigger: { since: 1.1, example: { workflowInputs: [{ name: 'id' }] } },
  gmailTrigger: {
    output: '{id, threadId, snippet, From, To, Subject, labels}',
    note: 'With simple: false it gives {id, threadId, subject, text, html, from: {text}} and can download attachments, as attachment_0….',
  },
  telegramTrigger: { example: { updates: ['message'] }, output: '{message: {text, chat: {id}, from}}' },
  googleSheetsTrigger: { example: { event: 'rowAdded' }, output: 'the row, by column name' },
  httpRequest: {
    since: 3,
    example: {
      method: 'POST',
      url: 'https://example.com/orders/{{ $json.id }}',
      sendBody: true,
      specifyBody: 'json',
      jsonBody: { note: '{{ $json.note }}' },
    },
    output: 'the reply: an item for each element of a JSON list; text or HTML is in data',
    note: 'A 4xx or 5xx fails the node. options: {response: {neverError: true, fullResponse: true}} gives {statusCode, body} instead.',
  },
  'set:manual': {
    since: 3.3,
    example: { assignments: { name: '{{ $json.first }}', 'total (number)': '{{ $json.qty * 2 }}' } },
    note: 'Other fields are dropped unless includeOtherFields: true.',
  },
  if: { since: 2, note: 'Types are strict: for a number that may come as text, test {{ Number($json.total) }}.' },
  'switch:rules': {
    since: 3,
    example: {
      rules: [{ conditions: '{{ $json.type }} == invoice', renameOutput: true, outputKey: 'invoice' }],
      options: { fallbackOutput: 'extra' },
    },
    note: 'Unmatched items are dropped unless fallbackOutput: extra, which is .fallback.',
  },
  'code:runOnceForAllItems': {
    example: { jsCode: 'return $input.all().map(({ json }) => ({ json: { total: json.price * json.qty } }))' },
    note: 'Plain JavaScript with no {{ }} and no fetch.',
  },
  'code:runOnceForEachItem': { example: { jsCode: 'return { json: { ...$json, total: $json.price * $json.qty } }' } },
  'merge:combine': {
    since: 3,
    example: { advanced: true, mergeByFields: [{ field1: 'id', field2: 'customerId' }] },
  },
  splitInBatches: {
    since: 3,
    example: { batchSize: 10 },
    note: 'Link Loop.loop -> body -> Loop, and Loop.done -> what follows. The body gets a batch as separate items.',
  },
  splitOut: { example: { fieldToSplitOut: 'body.lines' }, output: 'one item for each element' },
  aggregate: {
    example: { fieldsToAggregate: [{ fieldToAggregate: 'id', renameField: true, outputFieldName: 'ids' }] },
    output: 'one item: {ids: […]}, or {data: […]} with aggregateAllItemData',
  },
  summarize: {
    example: { fieldsToSummarize: [{ aggregation: 'sum', field: 'amount' }], fieldsToSplitBy: 'region' },
    output: 'one item for each group: {region, sum_amount}',
  },
  sort: { example: { sortFieldsUi: [{ fieldName: 'total', order: 'descending' }] } },
  limit: { example: { maxItems: 5 } },
  'removeDuplicates:removeDuplicateInputItems': { example: { compare: 'selectedFields', fieldsToCompare: 'email' } },
  compareDatasets: { example: { mergeByFields: [{ field1: 'id', field2: 'id' }] } },
  renameKeys: { example: { keys: [{ currentKey: 'mail', newKey: 'email' }] } },
  executeCommand: offByDefault,
  localFileTrigger: offByDefault,
  wait: { example: { amount: 5, unit: 'minutes' } },
  'html:extractHtmlContent': {
    example: {
      extractionValues: [
        { key: 'links', cssSelector: 'a', returnValue: 'attribute', attribute: 'href', returnArray: true },
      ],
    },
    output: '{<each key>}',
    note: 'returnValue: text adds link targets and wraps lines. For the bare text, take html and call .removeTags() on it.',
  },
  'xml:xmlToJson': {
    example: { dataPropertyName: 'body.xml' },
    output: '{<root tag>: {<each tag or attribute>: text}}',
  },
  'extractFromFile:pdf': { output: '{text, numpages}' },
  'extractFromFile:csv': { output: 'one item for each row' },
  convertToFile: { output: fileInData },
  'googleDrive:file.download': { output: fileInData },
  rssFeedRead: { output: '{title, link, pubDate, content, contentSnippet, isoDate}' },
  rssFeedReadTrigger: {
    example: { feedUrl: 'https://example.com/feed.xml' },
    output: '{title, link, pubDate, content, contentSnippet, isoDate}',
  },
  'slack:message.post': {
    since: 2,
    example: { select: 'channel', channelId: '#general', text: 'Hello {{ $json.name }}' },
  },
  'slack:message.sendAndWait': {
    example: { select: 'channel', channelId: '#approvals' },
    output: '{data: {approved: bool}}',
  },
  'notion:databasePage.create': {
    example: { propertiesUi: [{ key: 'Status|select', selectValue: 'Done' }] },
    note: 'A key is "Name|type", and the type picks the value field: rich_text takes textContent, url takes urlValue.',
  },
  'googleSheets:sheet.read': { output: 'one item for each row, by column name, with row_number' },
  ...Object.fromEntries(
    ['get', 'update', 'upsert', 'deleteRows', 'rowExists', 'rowNotExists'].map((each) => [
      `dataTable:row.${each}`,
      matching,
    ]),
  ),
  'postgres:executeQuery': sql,
  'mySql:executeQuery': sql,
  'postgres:select': select,
  'mySql:select': select,
  agent: {
    since: 1.7,
    example: { ...prompted, options: { systemMessage: 'Be brief.' } },
    output: '{output}',
    note: "An app is a tool with Tool after its type (gmailTool, postgresTool): list it in tools, link nothing to it, and write {{ $fromAI('name', 'what it is') }} for what the agent chooses.",
  },
  chainLlm: {
    since: 1.4,
    example: prompted,
    output: '{text}, or {output} with hasOutputParser: true and an outputParser',
  },
  textClassifier: {
    example: {
      inputText: '{{ $json.text }}',
      categories: [{ category: 'bug', description: 'Something is broken' }, { category: 'question' }],
    },
    output: 'the input item, on the output named for its category',
  },
  sentimentAnalysis: { output: 'the input item with sentimentAnalysis: {category}' },
  informationExtractor: {
    example: {
      text: '{{ $json.text }}',
      attributes: [{ name: 'total', type: 'number', description: 'The amount due' }],
    },
    output: '{output: {<each attribute>}}',
  },
  outputParserStructured: { since: 1.2, example: parsed },
  memoryBufferWindow: { since: 1.2, note: 'Without a chatTrigger, set sessionIdType: customKey and a sessionKey.' },
}

export function guideFor(node: NodeType, action: Action): Guide | undefined {
  if (node.type === '@n8n/n8n-nodes-langchain.code' || !isBuiltIn(node.type)) return undefined
  const name = node.type.slice(node.type.lastIndexOf('.') + 1)
  const base = node.type.startsWith('@') ? name : name.replace(/Tool$/, '')
  const guide = guides[`${base}:${action.id}`] ?? guides[base]
  if (!guide || node.version < (guide.since ?? 0)) return undefined
  if (base === name) return guide
  // A tool has no input item: the agent chooses its values, and reads its output.
  const example = JSON.stringify(guide.example ?? {}).replace(/\$json\.(\w+)/g, (_, field) => `$fromAI('${field}')`)
  return { example: JSON.parse(example) }
}
