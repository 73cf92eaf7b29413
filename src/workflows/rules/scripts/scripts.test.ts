import fc from 'fast-check'
import { expect, test } from 'vitest'
import { catalog } from '../../../../test/catalog.ts'
import { flow, node, testRule } from '../../../../test/rules.ts'
import { checkWorkflow } from '../check.ts'

const set = (fields, rest = {}) =>
  node('set', {
    assignments: {
      assignments: Object.entries(fields).map(([key, value]) => {
        const [name, type = 'string'] = key.split(':')
        return { name, type, value }
      }),
    },
    ...rest,
  })
const hook = (rest = {}) => node('webhook', { path: 'p', httpMethod: 'POST', ...rest })
const code = (jsCode, mode = 'runOnceForAllItems') => node('code', { jsCode, mode })
const reads = (value) => flow({ Hook: hook(), Read: set({ v: value }) })
const after = (producer, value) => flow({ Hook: hook(), Make: producer, Read: set({ v: value }) })
const runs = (text, mode) => flow({ Hook: hook(), Code: code(text, mode), End: node('noOp') })
const each = 'runOnceForEachItem'
const warning = (message) => ({ severity: 'warning', message })

testRule('expression-prefix', {
  valid: {
    "another service's template": reads('Dear {{name}}'),
    'SQL, which the node evaluates itself': flow({
      Hook: hook(),
      Db: node('postgres', { operation: 'executeQuery', query: 'SELECT {{ $now.year }}' }),
    }),
  },
  invalid: {
    'braces that stay text': [reads('Hi {{ $json.body.a }}'), /starts with "="/, reads('=Hi {{ $json.body.a }}')],
    'a space before the sign': [reads(' ={{ $now }}'), /starts with "="/, reads('={{ $now }}')],
    'an expression beside a template': [reads('{{ $json.body.a }} {{name}}'), /starts with "="/],
  },
})

testRule('expression-braces', {
  valid: { 'a template literal inside braces': reads('={{ `${$json.body.a}` }}'), 'a price': reads('$5 for { it }') },
  invalid: {
    'no braces': [reads('=$json.body.a'), /not evaluated/, reads('={{ $json.body.a }}')],
    'a sum or a text': [reads('=$json.body.a - $json.body.b'), /not evaluated/],
    'single braces': [reads('=Hi { $json.body.a }'), /not evaluated/, reads('=Hi {{ $json.body.a }}')],
    "JavaScript's own": [reads('Hi ${$json.body.a}'), /starts with "="/, reads('=Hi {{ $json.body.a }}')],
  },
})

testRule('expression-not-allowed', {
  invalid: {
    'a computed operation': [
      flow({ Hook: hook(), S: node('slack', { operation: '={{ $json.body.op }}' }) }),
      /takes no/,
    ],
  },
})

testRule('expression-syntax', {
  valid: { 'text around it': reads('=https://example.com/{{ $json.body.id }}'), 'an object': reads('={{ {a: 1} }}') },
  invalid: {
    'an open bracket': [reads('={{ ($json.body.a }}'), /Unexpected token/],
    'an object that ends it early': [reads('={{ {a: {b: 1}} }}'), /write "} }"/],
    nesting: [reads('={{ "a" + {{ $now }} }}'), /do not nest/],
    'one closing brace': [reads('={{ $now }'), /no closing/, reads('={{ $now }}')],
    'a brace too many': [reads('={{ $now } }}'), /Unexpected/],
    'curly quotes': [reads('={{ $(‘Hook’).item.json }}'), /Unexpected/, reads("={{ $('Hook').item.json }}")],
    'an assignment': [reads('={{ $json.body.a = 1 }}'), warning(/===/)],
  },
})

testRule('code-syntax', {
  invalid: {
    'a code fence': [runs('```js\nreturn []\n```x'), /./],
    'a whole fence': [runs('```js\nreturn []\n```'), /fence/, runs('return []')],
    'a redeclaration': [runs('const a = 1\nconst a = 2\nreturn []'), /already been declared on line 2/],
    'an expression in code': [runs('const a = {{ $json.a }}\nreturn []'), /takes no \{\{/],
  },
})

testRule('code-return', {
  valid: {
    'a bare object for each item': runs('return { a: 1 }', each),
    'a bare object for all items': runs('return { error: 1, a: 1 }'),
    'code that only throws': runs('throw new Error("stop")'),
  },
  invalid: {
    'a return only inside a function': [runs('$input.all().map((item) => { return item })'), /returns nothing/],
    'a list for each item': [runs('return [{ json: {} }]', each), /not a list/],
    'a list of strings': [runs('return $input.all().map((item) => `${item.json.body.a}`)'), /holds a string/],
    'a list as json': [runs('return [{ json: [1] }]'), /json must be an object/],
    'a reserved key': [runs('return [{ error: "x", a: 1 }]'), /reserves "error"/],
    'one faulty path': [runs('if ($json.body) return $input.all()\nreturn false'), warning(/a boolean/)],
  },
})

testRule('code-mode', {
  invalid: {
    'one item of all': [runs('return [$input.item]'), warning(/only the first/)],
    'all items in each': [runs('return { n: $input.all().length }', each), /needs mode/],
  },
})

testRule('code-braces', {
  invalid: {
    'braces in a string': [runs('return { a: "{{ $json.a }}" }'), { severity: 'error' }],
    'a template that is written out': [runs('return { a: "={{ $json.a }}" }'), warning(/does not evaluate/)],
  },
})

testRule('code-module', {
  valid: { crypto: runs("require('crypto'); return []") },
  invalid: { 'another module': [runs("require('axios'); return []"), warning(/"axios"/)] },
})

testRule('unknown-variable', {
  valid: {
    'every way to declare': runs(`
      const { a, b: [c = 1], ...d } = $json.body
      for (item of items) for (const [k, v] of Object.entries(item.json)) total = k + v
      function f(x, ...y) { try { return g(x, y) } catch (e) { return e } }
      if (a) { var g = function h() { return h }; }
      class K { m() { return K } }
      return [{ json: { c, d, f, total, K, has: typeof fetch } }]`),
    'a callback in an expression': reads('={{ $json.body.list.map((x, i) => x + i) }}'),
  },
  invalid: {
    'a missing dollar': [reads('={{ json.body.a }}'), /not defined/, reads('={{ $json.body.a }}')],
    'a misspelt variable': [reads('={{ $jsn.body }}'), /Did you mean "\$json"/],
    'a bare field': [reads('={{ email }}'), /\$json\.email/],
    'a name outside its block': [runs('if (true) { const a = 1 }\nreturn { a }'), /^a is not defined/],
    'items for each item': [runs('return items[0]', each), /\$input\.item/],
    fetch: [runs('return await fetch("https://example.com")'), /HTTP Request/],
  },
})

testRule('misplaced-variable', {
  invalid: {
    '$fromAI outside a tool': [reads('={{ $fromAI("a") }}'), /only in a tool/],
    $env: [reads('={{ $env.HOME }}'), warning(/N8N_BLOCK_ENV/)],
  },
})

testRule('unknown-member', {
  valid: {
    'a method that is passed on': runs('const all = []\nall.push.apply(all, items)\nreturn all'),
    'a key that the code adds': runs(
      'for (const item of items) { item.seen = true; console.log(item.seen) }\nreturn items',
    ),
  },
  invalid: {
    'json of a node': [reads("={{ $('Hook').json.body }}"), /\.item\.json/],
    'a field outside json': [
      runs('return $input.all().map((item) => ({ a: item.body }))'),
      /\.json\.body/,
      runs('return $input.all().map((item) => ({ a: item.json.body }))'),
    ],
    'an uncalled first': [
      reads('={{ $input.first.json.body }}'),
      /not called/,
      reads('={{ $input.first().json.body }}'),
    ],
    'a field outside json in a test': [reads('={{ $input.item.body ? $json.body.a : 1 }}'), warning(/under json/)],
    'json of a list': [reads('={{ $input.all().json }}'), /is a list/],
    'a field of a string': [after(set({ user: '={{ $json.body.user }}' }), '={{ $json.user.name }}'), /is a string/],
    'an uncalled method': [after(set({ a: 'x' }), '={{ $json.a.trim }}'), /Call it/],
    'a name that the sandbox refuses': [reads('={{ $json.body.caller }}'), /refuses "caller"/],
  },
})

testRule('unknown-method', {
  valid: {
    "n8n's own": reads('={{ $json.body.mail.extractDomain().toSnakeCase() + $now.plus(1, "day").format("y") }}'),
    "Luxon's": reads('={{ Duration.fromISO($json.body.d).as("seconds") + $now.diff($today).toHuman() }}'),
    "a library's in Code": runs('return { a: require("crypto").createHash("md5").digest("hex") }'),
  },
  invalid: {
    'an invented one': [reads('={{ $json.body.a.toUppercase() }}'), /Did you mean "toUpperCase"/],
    "a Date's on $now": [reads('={{ $now.toISOString() }}'), /DateTime has no method toISOString/],
    "Luxon's on data": [reads('={{ $json.body.day.toFormat("y") }}'), /toDateTime\(\)/],
    "an expression's in Code": [runs('return { a: $json.body.a.isEmpty() }'), /Only expressions/],
    "a list's on a string": [after(set({ a: 'x' }), '={{ $json.a.map((x) => x) }}'), /string has no method map/],
    'one on Math': [reads('={{ Math.average(1, 2) }}'), /^Math has no method/],
  },
})

testRule('date-format', {
  valid: { "Luxon's letters": reads('={{ $now.toFormat("yyyy-MM-dd") + $now.toFormat("DDD") }}') },
  invalid: {
    "Moment's letters": [
      reads('={{ $now.format("YYYY-MM-DD") }}'),
      /"yyyy-MM-dd"/,
      reads('={{ $now.format("yyyy-MM-dd") }}'),
    ],
    'them beside others': [reads('={{ $now.format("Do MMM YYYY") }}'), /yyyy/],
  },
})

testRule('object-in-text', {
  valid: { 'an object alone': reads('={{ $json.headers }}') },
  invalid: { 'an object among words': [reads('=Got {{ $json.headers }}'), /\[object Object\]/] },
})

testRule('node-reference', {
  invalid: {
    'a similar name': [reads("={{ $('Hook Data').item.json }}"), /Did you mean "Hook"/],
    'another letter case': [reads('={{ $node["hook"].json }}'), /no node named/, reads('={{ $node["Hook"].json }}')],
  },
})

const forked = (value, height) =>
  flow(
    { Hook: hook(), Other: node('noOp', {}, { position: [0, height] }), Read: set({ v: value }) },
    'Hook > Other',
    'Hook > Read',
  )

testRule('node-not-run', {
  valid: {
    'a branch that runs earlier': forked("={{ $('Other').first().json }}", -100),
    'a test that it ran': forked("={{ $('Other').isExecuted ? $('Other').first().json : 0 }}", 100),
  },
  invalid: {
    'a later node': [
      flow({ Hook: hook(), Read: set({ v: "={{ $('End').item.json }}" }), End: node('noOp') }),
      /runs after/,
    ],
    'the paired item of another branch': [forked("={{ $('Other').item.json }}", -100), /another branch/],
    'a branch that runs later': [forked("={{ $('Other').first().json }}", 100), warning(/runs later/)],
  },
})

testRule('unknown-field', {
  valid: {
    'what a request returned': after(node('httpRequest', { url: 'https://example.com' }), '={{ $json.any }}'),
    'a field that is kept': after(set({ a: 'x' }, { includeOtherFields: true }), '={{ $json.body.b + $json.a }}'),
    'a computed name': after(set({ '={{ $json.body.key }}': 'x' }), '={{ $json.any }}'),
    'a fallback that finds data': after(set({ a: 'x' }), '={{ $json.b ?? $json.a }}'),
    'items changed in place': after(code('for (const item of items) item.json.n = 1\nreturn items'), '={{ $json.n }}'),
    'pushed items that are changed later': after(
      code('const out = []\nout.push({ json: {} })\nout.forEach((i) => { i.json.n = 1 })\nreturn out'),
      '={{ $json.n }}',
    ),
    'a field of either branch': flow(
      { Hook: hook(), A: set({ a: 1 }), B: set({ b: 1 }), Read: set({ v: '={{ $json.a }} {{ $json.b }}' }) },
      'Hook > A > Read',
      'Hook > B > Read',
    ),
  },
  invalid: {
    'one that Set dropped': [after(set({ a: 'x' }), '={{ $json.body }}'), /no field "body" in the data from "Make"/],
    'one inside a dotted name': [
      after(set({ 'user.name': 'x' }), '={{ $json.user.Name }}'),
      /Did you mean "name"/,
      after(set({ 'user.name': 'x' }), '={{ $json.user.name }}'),
    ],
    'one with a space': [
      after(set({ 'First Name': 'x' }), '={{ $json.firstName }}'),
      /Did you mean/,
      after(set({ 'First Name': 'x' }), '={{ $json["First Name"] }}'),
    ],
    'json twice': [after(node('httpRequest'), '={{ $json.json.a }}'), warning(/already/)],
    'one that Code does not return': [
      after(code('return items.map((i) => ({ json: { a: 1 } }))'), '={{ $json.b }}'),
      /It has a\./,
    ],
    'one that Code never pushes': [
      after(code('const out = []\nfor (const i of items) out.push({ json: { a: 1 } })\nreturn out'), '={{ $json.b }}'),
      /It has a\./,
    ],
    'one read in a loop in Code': [
      flow({
        Hook: hook(),
        Make: set({ a: 1 }),
        Code: code('for (const { json } of items) console.log(json.b)\nreturn items'),
      }),
      /no field "b"/,
    ],
    "one in the body of a loop, which gets the loop's first input": [
      flow(
        { Hook: hook(), Make: set({ a: 1 }), Loop: node('splitInBatches'), Read: set({ v: '={{ $json.v }}' }) },
        'Hook > Make > Loop:1 > Read > Loop',
      ),
      /no field "v"/,
    ],
    'one that a schema spells otherwise': [
      flow({ Mail: node('gmailTrigger'), Read: set({ v: '={{ $json.subject }}' }) }),
      warning(/Did you mean "Subject"/),
    ],
  },
})

testRule('webhook-field', {
  valid: { 'a read that serves two triggers': reads('={{ $json.body?.id ?? $json.id }}') },
  invalid: {
    'a part in the wrong case': [reads('={{ $json.Body.a }}'), /Did you mean/, reads('={{ $json.body.a }}')],
    'a field of the body': [
      reads('={{ $json.a }} {{ $json.a }}'),
      /Read body\.a/,
      reads('={{ $json.body.a }} {{ $json.body.a }}'),
    ],
    'a field of the query': [
      flow({ Hook: hook({ httpMethod: 'GET' }), Read: set({ v: '={{ $json.a }}' }) }),
      /query\.a/,
    ],
  },
})

testRule('webhook-body', {
  invalid: {
    'the body of a GET': [
      flow({ Hook: node('webhook', { path: 'p' }), Read: set({ v: '={{ $json.body.a }}' }) }),
      /only GET/,
    ],
  },
})

const splits = (fieldToSplitOut) => flow({ Hook: hook(), Split: node('splitOut', { fieldToSplitOut }) })

testRule('field-name', {
  valid: { 'a path into the body': splits('body.list') },
  invalid: {
    'a field of the body': [splits('list'), /"body\.list"/],
    'a value for a name': [splits('={{ $json.body.list }}'), /Write "body\.list"/, splits('body.list')],
    'what may hold a name': [splits('={{ $json.body.field }}'), warning(/Write/)],
  },
})

testRule('implied-field', {
  valid: { 'an agent after a chat': flow({ Chat: node('chatTrigger'), Agent: node('agent') }) },
  invalid: {
    'an agent after a webhook': [flow({ Hook: hook(), Agent: node('agent') }), /reads chatInput/],
    'an agent after unknown data': [
      flow({ Hook: hook(), Get: node('httpRequest'), Agent: node('agent') }),
      warning(/nothing in this workflow/),
    ],
  },
})

const queries = (query, before = node('noOp')) =>
  flow({ Hook: hook(), Before: before, Db: node('postgres', { operation: 'executeQuery', query }) })

testRule('injection', {
  valid: {
    'a number': queries('SELECT {{ Number($json.body.id) }}'),
    "the author's own text": queries('SELECT * FROM {{ $json.table }}', set({ table: 'users' })),
  },
  invalid: {
    'a body in SQL, through Set': [
      queries("SELECT '{{ $json.a }}'", set({ a: '=x{{ $json.body.a }}' })),
      { severity: 'error' },
    ],
    'text that may come from it': [queries("SELECT '{{ $json.a }}'", code('return items')), warning(/may go into SQL/)],
    'a body in a command': [
      flow({ Hook: hook(), Run: node('executeCommand', { command: '=echo {{ $json.body.a }}' }) }),
      /shell command/,
    ],
  },
})

test('no script makes the rules throw', () => {
  const word = fc.constantFrom(
    ...`$json $input $ $node items item .json .all() .map( (x) => x ( ) [ ] { } , ; = . ... a 'Hook' const return for of ? : 1 \` \${ __proto__`.split(
      ' ',
    ),
  )
  fc.assert(
    fc.property(fc.array(word, { maxLength: 9 }), (words) => {
      const text = words.join(' ')
      const workflow = flow({
        Hook: hook(),
        A: code(text),
        B: set({ [text]: `={{ ${text} }}` }),
        C: code(`return ${text}`, each),
      })
      expect(checkWorkflow(workflow, catalog).every(({ message }) => !message.includes('undefined'))).toBe(true)
    }),
    { numRuns: 1500 },
  )
})

test('a chain of calls too deep to walk gives a finding', () => {
  expect(checkWorkflow(reads(`={{ $json${'.a'.repeat(50_000)} }}`), catalog).map(({ rule }) => rule)).toContain(
    'expression-syntax',
  )
})
