import { flow, node, testRule } from '../../../../test/rules.ts'

const hook = node('webhook', { path: 'p', httpMethod: 'POST' })
const set = (value, type = 'string') => node('set', { assignments: { assignments: [{ name: 'v', type, value }] } })
const reads = (value) => flow({ Hook: hook, Read: set(value) })
const runs = (parameters) => flow({ Hook: hook, Code: node('code', parameters), End: node('noOp') })
const uses = (tool) => flow({ Hook: hook, Agent: node('agent'), Tool: tool }, 'Hook > Agent', 'Tool ai_tool> Agent')
const compares = (leftValue, rightValue, operation = 'equals') => ({
  leftValue,
  rightValue,
  operator: { type: typeof rightValue, operation },
})
const tests = (conditions, { before = node('noOp'), combinator = 'and', typeValidation = 'strict' } = {}) =>
  flow({
    Hook: hook,
    Before: before,
    If: node('if', { conditions: { conditions, combinator, options: { typeValidation } } }),
  })

testRule('header-case', {
  valid: {
    'both spellings': reads('={{ $json.headers.Auth ?? $json.headers.auth }}'),
    "the body's own headers": reads('={{ $json.body.headers.Auth }}'),
  },
  invalid: {
    capitals: [reads('={{ $json.headers["X-Id"] }}'), /"x-id"/, reads('={{ $json.headers["x-id"] }}')],
  },
})

testRule('variable-form', {
  valid: { 'a node in brackets': reads('={{ $node["Hook"].json }}') },
  invalid: {
    'a called value': [reads('={{ $now().year }}'), /Drop the parentheses/, reads('={{ $now.year }}')],
    'brackets after $': [reads('={{ $["Hook"].item }}'), /A node is read as/],
  },
})

const fetches = (call) => uses(node('httpRequestTool', { url: `=https://example.com/{{ ${call} }}` }))

testRule('from-ai', {
  valid: { 'a typed key': fetches("$fromAI('order_id', 'The order', 'number')") },
  invalid: {
    'a key with a space': [fetches("$fromAI('order id')"), /only letters/],
    'an invented type': [fetches("$fromAI('id', '', 'text')"), /not "text"/],
  },
})

testRule('condition-type', {
  valid: {
    'a number from Set': tests([compares('={{ $json.v }}', 5)], { before: set(5, 'number') }),
    'a loose condition': tests([compares('={{ $json.query.n }}', 5)], { typeValidation: 'loose' }),
    'a field of the body': tests([compares('={{ $json.body.n }}', 5)]),
  },
  invalid: {
    'text from Set': [tests([compares('={{ $json.v }}', 5)], { before: set('5') }), /is a string|is text/],
    'a part of the query': [tests([compares('={{ $json.query.n }}', 5)]), /Convert it/],
  },
})

const either = (operation) => ['a', 'b'].map((each) => compares('={{ $json.body.kind }}', each, operation))

testRule('filter-logic', {
  valid: { 'one of two': tests(either('equals'), { combinator: 'or' }), 'neither of two': tests(either('notEquals')) },
  invalid: {
    'both at once': [tests(either('equals')), /never holds/],
    'not both': [tests(either('notEquals'), { combinator: 'or' }), /always holds/],
  },
})

testRule('constant-assigned', {
  valid: { 'an inner variable': runs({ jsCode: 'const n = 1; for (let n = 0; n < 2; n++); return items' }) },
  invalid: { 'a counter': [runs({ jsCode: 'const n = 0; n++; return items' }), /with let/] },
})

const python = (pythonCode) => runs({ language: 'pythonNative', pythonCode })

testRule('python-variable', {
  valid: { 'a price in a text': python('# $input\nreturn [{"a": "$5"} for each in _items]') },
  invalid: {
    "JavaScript's input": [python('return $input.all()'), /from _items/],
    "the old Python's": [python('return _input.all()'), /no _input/],
  },
})

testRule('code-return', {
  invalid: {
    forEach: [runs({ jsCode: 'return items.forEach((item) => item)' }), /Use map/],
    'a map with no return': [runs({ jsCode: 'return items.map((item) => { item.json.a = 1 })' }), /returns nothing/],
    'items from a tool': [uses(node('toolCode', { jsCode: 'return [{ json: {} }]' })), /must return text/],
  },
})

const formats = (format) => reads(`={{ $now.toFormat('${format}') }}`)

testRule('date-format', {
  valid: { 'a day and a time': formats('dd.MM.yyyy HH:mm'), 'a time first': formats('HH:mm-dd.MM') },
  invalid: {
    'minutes for months': [formats('yyyy-mm-dd HH:MM'), /Use/, formats('yyyy-MM-dd HH:mm')],
    "C's letters": [formats('%Y-%m-%d'), /Use/, formats('yyyy-MM-dd')],
  },
})

testRule('unknown-member', {
  invalid: {
    "a field of an agent's text": [
      flow({ Hook: hook, Agent: node('agent'), Read: set('={{ $json.output.name }}') }),
      /is a string/,
    ],
  },
})

testRule('http-request', {
  invalid: {
    'no kind of authentication': [
      flow({ Hook: hook, Get: node('httpRequest', { authentication: 'genericCredentialType' }) }),
      /genericAuthType/,
    ],
  },
})

testRule('empty-node', {
  invalid: {
    'nothing to match on': [flow({ Hook: hook, Merge: node('merge', { mode: 'combine' }) }), /no field to match/],
  },
})
