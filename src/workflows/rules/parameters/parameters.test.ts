import { flow, node, single, testRule } from '../../../../test/rules.ts'

const http = (parameters, rest) => single('httpRequest', { url: 'https://example.com', ...parameters }, rest)
const post = (parameters) => http({ method: 'POST', ...parameters })
const header = { name: 'Accept', value: 'text/csv' }
const headers = (headerParameters) => http({ sendHeaders: true, headerParameters })

testRule('unknown-parameter', {
  valid: {
    'an empty leftover': http({ requestOptions: {} }),
    'anything on a disabled node': http({ verb: 'POST' }, { disabled: true }),
    'anything on a community node': single('n8n-nodes-acme.crm', { verb: 'POST' }),
  },
  invalid: {
    'a similar name': [http({ httpMethod: 'POST' }), { path: 'parameters.httpMethod', message: /"method"\?/ }],
    'another spelling': [
      single('code', { js_code: 'return []' }),
      /Use "jsCode"/,
      single('code', { jsCode: 'return []' }),
    ],
    'one deep down': [
      headers({ parameters: [{ key: 'a' }] }),
      { path: 'parameters.headerParameters.parameters[0].key' },
    ],
    'an option at the top': [http({ timeout: 5 }), /options\.timeout/, http({ options: { timeout: 5 } })],
    'a parameter among the options': [
      http({ options: { method: 'PUT' } }),
      /belongs/,
      http({ options: {}, method: 'PUT' }),
    ],
    "a node's setting": [http({ retryOnFail: true }), /on the node/, http({}, { retryOnFail: true })],
    "an older version's": [
      single('set@3.4', { values: { string: [{ name: 'a', value: 'b' }] } }),
      /version 1, 2, not 3\.4/,
    ],
  },
})

testRule('hidden-parameter', {
  valid: {
    'a hidden default': http({ specifyBody: 'keypair' }),
    'a computed switch': post({ sendBody: true, specifyBody: '={{ $json.as }}', jsonBody: '{}' }),
  },
  invalid: {
    'a body that is not sent': [
      post({ jsonBody: '{}' }),
      { severity: 'error', message: /sendBody is true/ },
      post({ jsonBody: '{}', sendBody: true, specifyBody: 'json' }),
    ],
    'one that was switched off': [post({ sendBody: false, specifyBody: 'json' }), { severity: 'warning' }],
    'a body of the other kind': [
      post({ sendBody: true, specifyBody: 'keypair', jsonBody: '{}' }),
      /specifyBody is "json"/,
    ],
    'a switch that would hide another': [single('code', { jsCode: 'return []', pythonCode: 'return []' }), /language/],
    'a later version': [single('set@3', { includeOtherFields: true }), /in version 3\./],
  },
})

const agent = (parameters) => single('agent', { text: 'Sum up', ...parameters })

testRule('overridden-parameter', {
  valid: { 'the default': agent({ text: '={{ $json.chatInput }}' }) },
  invalid: { 'a prompt that goes unread': [agent(), /promptType/, agent({ promptType: 'define' })] },
})

testRule('invalid-choice', {
  valid: {
    'an expression': http({ method: '={{ $json.method }}' }),
    'a choice that the service supplies': single('lmChatGroq', { model: 'next-model' }),
    "Python's older name": single('code', { language: 'python' }),
  },
  invalid: {
    'an invented operation': [
      single('slack', { operation: 'sendMessage' }),
      { severity: 'error', message: /mean "post"\? The choices are/ },
    ],
    "another resource's operation": [single('slack', { operation: 'archive' }), /resource is "channel"/],
    'a computed operation': [single('slack', { operation: '={{ $json.op }}' }), /an expression/],
    'lower case': [http({ method: 'post' }), /Use "POST"/, post()],
    'a label': [single('gmail', { operation: 'Get Many' }), /getAll/, single('gmail', { operation: 'getAll' })],
    'one of several': [single('telegramTrigger', { updates: ['message', 'photo'] }), { path: 'parameters.updates[1]' }],
  },
})

testRule('required-parameter', {
  valid: { "another operation's": single('gmail', { operation: 'getAll' }) },
  invalid: {
    'a missing one': [single('httpRequest'), { path: 'parameters.url' }],
    'an empty locator': [
      single('googleDrive', { operation: 'download', fileId: { __rl: true, mode: 'id', value: '' } }),
      /fileId/,
    ],
    'one in an entry': [single('formTrigger@2.2', { formTitle: 'T', formFields: { values: [{}] } }), /fieldLabel/],
  },
})

const rule = { outputKey: 'a', renameOutput: true }
const routes = (rules) => single('switch', { rules })

testRule('collection-shape', {
  valid: { 'an empty list': headers([]) },
  invalid: {
    "a Switch's rule outside a list": [
      routes({ values: rule }),
      { severity: 'error', path: 'parameters.rules.values' },
      routes({ values: [rule] }),
    ],
    'a list without its group': [headers([header]), /parameters: \[\{ name, value/, headers({ parameters: [header] })],
    'an entry without list or group': [headers(header), /form/, headers({ parameters: [header] })],
    'a list keyed by number': [headers({ parameters: { 0: header } }), /a list/, headers({ parameters: [header] })],
    'a misnamed group': [headers({ values: [header] }), /ignores "values"/, headers({ parameters: [header] })],
    'a plain map': [headers({ Accept: 'text/csv' }), /ignores "Accept"/],
    'a list that fits several groups': [single('set@1', { values: [{ name: 'a', value: '={{ 1 }}' }] }), /boolean/],
    'options in a list': [http({ options: [{ timeout: 5 }] }), /one object/, http({ options: { timeout: 5 } })],
    "a later version's conditions": [
      single('if@1', { conditions: { combinator: 'and', conditions: [{}] } }),
      /version 2/,
    ],
  },
})

testRule('value-type', {
  valid: {
    'any value in a body': headers({ parameters: [{ value: [1] }] }),
  },
  invalid: {
    '"false"': [http({ sendQuery: 'false' }), /for true/, http({ sendQuery: false })],
    'a number in quotes': [
      single('limit', { maxItems: '5' }),
      { severity: 'warning' },
      single('limit', { maxItems: 5 }),
    ],
    'a word for a number': [single('limit', { maxItems: 'five' }), /a number/],
    'a word for a date': [single('wait', { resume: 'specificTime', dateTime: 'tomorrow' }), /a date/],
    'an object for text': [http({ url: { host: 'example.com' } }), /must be text/],
    'one choice for several': [
      single('telegramTrigger', { updates: 'message' }),
      /a list/,
      single('telegramTrigger', { updates: ['message'] }),
    ],
    "spaces in a tool's name": [single('toolCode@1.1', { name: 'my tool' }), /letters, digits/],
  },
})

testRule('number-range', {
  invalid: {
    'an empty batch': [single('splitInBatches', { batchSize: 0 }), { severity: 'error', message: /at least 1/ }],
    'a status that HTTP lacks': [single('respondToWebhook', { options: { responseCode: 999 } }), { severity: 'error' }],
    "over the editor's limit": [single('lmChatOpenAi', { options: { temperature: 3 } }), { severity: 'warning' }],
  },
})

const equals = { type: 'string', operation: 'equals' }
const condition = { leftValue: '={{ $json.a }}', operator: equals, rightValue: 'x' }
const filter = (conditions, more) => single('if@2.2', { conditions, ...more })
const when = (changes, options) =>
  filter({ combinator: 'and', conditions: [{ ...condition, ...changes }], ...(options && { options }) })

testRule('filter-shape', {
  valid: { 'no options': when() },
  invalid: {
    "the first version's form": [filter({ string: [{ value1: 'a', value2: 'b' }] }), /every item passes.*version 1/],
    'a bare list': [filter([condition]), /no conditions/],
    'no combinator': [filter({ conditions: [condition] }), { severity: 'warning' }],
    'a condition outside a list': [filter({ combinator: 'and', conditions: condition }), /a list/, when()],
    capitals: [filter({ combinator: 'AND', conditions: [condition] }), /no item passes/, when()],
    'a misnamed value': [
      filter({ combinator: 'or', conditions: [{ leftValue: 'a', operator: equals, value2: 'b' }] }),
      /"value2"/,
    ],
  },
})

testRule('filter-operator', {
  invalid: {
    'an invented one': [when({ operator: { type: 'number', operation: 'greaterThan' } }), /never true.*gt, lt/],
    "another type's": [when({ operator: { type: 'string', operation: 'gt' } }), /A string has no/],
    'a word': [when({ operator: 'equals' }), /an object/],
    capitals: [when({ operator: { ...equals, type: 'String' } }), /no type/, when()],
  },
})

const above = { type: 'number', operation: 'gt' }
const isTrue = { type: 'boolean', operation: 'true' }
const holds = { type: 'array', operation: 'contains' }

testRule('filter-values', {
  valid: { 'loose types': when({ operator: above, rightValue: '5' }, { typeValidation: 'loose' }) },
  invalid: {
    'a number in quotes': [
      when({ operator: above, rightValue: '5' }),
      /quotes/,
      when({ operator: above, rightValue: 5 }),
    ],
    'nothing to compare with': [when({ operator: above, rightValue: undefined }), /needs a rightValue/],
    'a second value for a test of one': [
      when({ operator: isTrue }),
      /singleValue/,
      when({ operator: { ...isTrue, singleValue: true } }),
    ],
    'a member of a list': [when({ operator: holds }), /rightType/, when({ operator: { ...holds, rightType: 'any' } })],
    "a field's name for its value": [when({ leftValue: 'status' }), { severity: 'warning', message: /always/ }],
  },
})

const anyCase = (options) =>
  filter({ combinator: 'and', conditions: [condition], options }, { options: { ignoreCase: true } })

testRule('filter-options', {
  valid: { 'options that agree': anyCase({ caseSensitive: false }) },
  invalid: { 'ignoreCase alone': [anyCase({}), /caseSensitive/] },
})

testRule('empty-node', {
  invalid: {
    'an empty If': [flow({ If: node('if'), Next: node('noOp') }), /no condition/],
    'no code': [single('code'), /jsCode/],
  },
})

const fallback = (fallbackOutput) => single('switch', { rules: { values: [rule] }, options: { fallbackOutput } })

testRule('switch-output', {
  valid: { 'an extra output': fallback('extra'), "a rule's output": fallback(0) },
  invalid: { 'a fallback past the last': [fallback(1), /below 1/], 'a word': [fallback('default'), /"extra"/] },
})

const field = { name: 'total', type: 'number', value: 5 }
const set = (assignments) => single('set', { assignments })

testRule('assignments', {
  valid: { 'a number in quotes': set({ assignments: [{ ...field, value: '5' }] }) },
  invalid: {
    'a bare list': [set([field]), /no fields/, set({ assignments: [field] })],
    'a plain map': [set({ total: 5 }), /form/],
    'no type': [set({ assignments: [{ name: 'total', value: 5 }] }), /no type/, set({ assignments: [field] })],
    'a value of another type': [set({ assignments: [{ ...field, value: 'five' }] }), /a number/],
    'a misnamed value': [set({ assignments: [{ name: 'a', type: 'string', stringValue: 'b' }] }), /stringValue/],
    twins: [set({ assignments: [field, field] }), { severity: 'warning' }],
  },
})

const sheet = (parameters) => single('googleSheets', parameters)
const base = (mode, value) => single('airtable', { base: { __rl: true, mode, value } })

testRule('locator', {
  valid: { 'an id': base('id', 'appAbc123'), 'an expression': base('url', '={{ $json.url }}') },
  invalid: {
    'a bare value': [sheet({ documentId: 'abc' }), { severity: 'error' }],
    'a bare value that still works': [single('airtable', { base: 'appAbc123' }), { severity: 'warning' }],
    'no mark': [single('airtable', { base: { mode: 'id', value: 'appAbc123' } }), /__rl/, base('id', 'appAbc123')],
    'an invented mode': [base('name', 'CRM'), /list, url, id/],
    'an address as an id': [base('id', 'https://airtable.com/appAbc123/tblAbc123'), /fits the mode "url"/],
  },
})

const columns = (operation, given) =>
  sheet({ operation, sheetName: { __rl: true, mode: 'name', value: 'S' }, columns: given })
const mapped = { mappingMode: 'defineBelow', value: { Age: 5 }, schema: [{ id: 'Age', type: 'number' }] }

testRule('mapper', {
  valid: {
    'mapped columns': columns('append', mapped),
    'automatic ones': columns('append', { mappingMode: 'autoMapInputData' }),
  },
  invalid: {
    'a plain map': [columns('append', { Age: 5 }), /takes the form/],
    'no values': [columns('append', undefined), /No column/],
    'no schema': [columns('append', { ...mapped, schema: [] }), /schema/],
    'a value of another type': [columns('append', { ...mapped, value: { Age: 'old' } }), /a number/],
    'an unknown column': [columns('append', { ...mapped, value: { Ages: 5 } }), /"Age"\?/],
    'an update that matches on nothing': [columns('update', mapped), /matchingColumns/],
    'no value to match': [columns('update', { ...mapped, matchingColumns: ['id'] }), /matched on "id"/],
  },
})

testRule('http-request', {
  invalid: {
    'a body on a GET': [http({ sendBody: true }), { severity: 'warning' }],
    "a colon in a header's name": [headers({ parameters: [{ ...header, name: 'Accept:' }] }), /no colon/],
  },
})

const query = (text, options = {}) => single('postgres', { operation: 'executeQuery', query: text, options })

testRule('query-parameters', {
  valid: { 'a value': query('select $1', { queryReplacement: 'a' }), 'a price': query("select '$1 off'") },
  invalid: { 'no value': [query('select $1'), /queryReplacement/] },
})
