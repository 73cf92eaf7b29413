import { flow, node, single, testRule } from '../../../../test/rules.ts'

const every = (interval) => flow({ Clock: node('scheduleTrigger', { rule: { interval: [interval] } }) })
const cron = (expression) => every({ field: 'cronExpression', expression })

testRule('schedule', {
  valid: Object.fromEntries(
    ['0 9 * * 1-5', '*/10 0 9,17 1 JAN-jun sun', '@daily', '0 0 29 2 *', '0 0 31 2 mon', '={{ $vars.cron }}'].map(
      (each) => [each, cron(each)],
    ),
  ),
  invalid: {
    words: [cron('every day'), { severity: 'error', path: 'parameters.rule.interval[0].expression' }],
    none: [cron(undefined), /five fields/],
    'hour 25': [cron('0 25 * * *'), /"25" is no hour/],
    "Quartz's question mark": [cron('0 0 9 ? * MON'), /"\?" is no day of the month/],
    '30 February': [cron('0 0 30 2 *'), /no such date/],
    '90 minutes': [every({ field: 'minutes', minutesInterval: 90 }), /59 at most/],
    "a poller's": [
      flow({ Poll: node('rssFeedReadTrigger', { pollTimes: { item: [{ mode: 'custom', cronExpression: '* *' }] } }) }),
      /has 2/,
    ],
  },
})

const body = (jsonBody) => single('httpRequest', { sendBody: true, specifyBody: 'json', jsonBody })

testRule('json', {
  valid: {
    'expressions in strings and as values': body('={"a": "x {{ $json["a"] }}", "b": {{ $json.b }}}'),
    'one whole expression': body('={{ { a: 1 } }}'),
    'an expression that supplies entries': body('={"a": 1 {{ $json.more }} }'),
    'an object': body({ a: 1 }),
  },
  invalid: {
    'a trailing comma': [body('{"a": 1,}'), { severity: 'error' }],
    'a missing comma between expressions': [body('={"a": {{ $json.a }} "b": "{{ $json.b }}"}'), /not valid JSON/],
    'a list for an item': [single('set', { mode: 'raw', jsonOutput: '[1]' }), /an object/],
    'what Set can mend': [single('set', { mode: 'raw', jsonOutput: '{a: 1}' }), { severity: 'warning' }],
  },
})

const get = (url) => single('httpRequest', { url })

testRule('url', {
  valid: Object.fromEntries(
    ['=https://example.com/{{ $json.id }}', '={{ $json.url }}/a', '=http{{ $json.s }}://a', 'http://db:80'].map(
      (each) => [each, get(each)],
    ),
  ),
  invalid: {
    'no scheme': [get('=example.com/{{ $json.id }}'), { severity: 'error', message: /must start/ }],
    'a space in the host': [get('https://exa mple.com/'), /not a valid/],
    "a template's gap": [get('<your endpoint>'), { severity: 'warning' }],
    'single braces': [get('https://example.com/{id}'), /as it stands/],
  },
})

const zoned = (timezone) => ({ ...single('noOp'), settings: { timezone } })

testRule('time-zone', {
  valid: Object.fromEntries(
    ['Europe/Kyiv', 'Asia/Kolkata', 'UTC', 'Etc/GMT+2', 'DEFAULT'].map((each) => [each, zoned(each)]),
  ),
  invalid: {
    'an invented one': [zoned('Europe/Berlim'), /"Europe\/Berlin"\?/],
    'an abbreviation': [zoned('PST'), /no time zone/],
    'a space': [zoned('America/New York'), /New_York/, zoned('America/New_York')],
    'one in a parameter': [single('dateTime', { options: { timezone: 'Mars/Base' } }), { node: 'Node' }],
  },
})

const matching = (rightValue) =>
  single('if', { conditions: { conditions: [{ operator: { type: 'string', operation: 'regex' }, rightValue }] } })

testRule('regular-expression', {
  valid: { flags: matching('/^a+$/i') },
  invalid: {
    'an open group': [matching('(a'), /Unterminated group/],
    'inline flags': [matching('(?i)a'), /pattern\/i/],
  },
})

testRule('email-address', {
  valid: { 'an expression': single('gmail', { sendTo: '={{ $json.to }}' }) },
  invalid: { 'a name': [single('gmail', { sendTo: 'sales' }), /no e-mail address/] },
})

const format = (customFormat) => single('dateTime', { operation: 'formatDate', format: 'custom', customFormat })

testRule('custom-format', {
  valid: { luxon: format('yyyy-MM-dd') },
  invalid: { moment: [format('YYYY-MM-DD'), /yyyy/] },
})

const random = 'Zq4Xv8Lm2Np6Rt0Wy3Bd7Fh1Jk5Cs9Ga'
const sent = (name, value) =>
  single('httpRequest', { sendHeaders: true, headerParameters: { parameters: [{ name, value }] } })

testRule('secret', {
  valid: {
    'an expression': sent('Authorization', '=Bearer {{ $json.token }}'),
    'a placeholder': sent('X-Api-Key', 'YOUR_API_KEY_123'),
  },
  invalid: {
    'a key by its form': [single('code', { jsCode: `const key = 'sk-${random}'` }), /an OpenAI key/],
    "a key by its header's name": [sent('X-Api-Key', random), { severity: 'warning' }],
    'a password field': [single('crypto@1', { action: 'hmac', secret: 'open sesame' }), /credential/],
  },
})

testRule('placeholder', { invalid: { 'a stand-in': [sent('X-Api-Key', 'YOUR_API_KEY'), /placeholder/] } })
