import { flow, node, single, testRule } from '../../../../test/rules.ts'

const [Start, A, B, If] = [node('manualTrigger'), node('noOp'), node('noOp'), node('if')]
const steps = { Start, A, B }

testRule('trigger-missing', {
  valid: { 'a community node that may be one': flow({ Own: node('n8n-nodes-acme.listener'), A }) },
  invalid: {
    none: [flow({ A, B }), { severity: 'error' }],
    'a disabled one': [flow({ Start: { ...Start, disabled: true }, A }), { severity: 'warning' }],
  },
})

testRule('unreachable-node', {
  valid: { 'a note': flow({ Start, A, Note: node('stickyNote') }, 'Start > A') },
  invalid: {
    'the first node of a stray stretch': [
      flow({ C: A, ...steps }, 'Start > A', 'B > C'),
      { node: 'B', message: /follows/ },
    ],
    'a stray loop': [flow({ ...steps, C: A }, 'Start > A', 'B > C > B'), { node: 'B' }],
    'a stray sub-node': [flow({ Start, A, Model: node('lmChatOpenAi') }, 'Start > A'), /Attach it/],
    'an idle trigger': [flow({ Start, A, Hook: node('webhook') }, 'Start > A'), /leads nowhere/],
  },
})

const loop = (...links) => flow({ ...steps, Loop: node('splitInBatches') }, 'Start > Loop', ...links)
const nested = (...links) =>
  flow(
    { ...steps, Outer: node('splitInBatches'), Inner: node('splitInBatches') },
    'Start > Outer:1 > B > Inner',
    ...links,
  )

testRule('loop-outputs', {
  valid: {
    'a loop': loop('Loop:1 > A > Loop', 'Loop > B'),
    'an inner loop whose end goes back to the outer': nested('Inner:1 > A > Inner', 'Inner > Outer'),
    'the older order of outputs': flow({ Start, Loop: node('splitInBatches@2'), A }, 'Start > Loop > A > Loop'),
  },
  invalid: {
    'a body on output 0': [loop('Loop > A > Loop'), { severity: 'error', node: 'Loop' }, loop('Loop:1 > A > Loop')],
    'swapped outputs': [loop('Loop > A > Loop', 'Loop:1 > B'), /never runs/, loop('Loop:1 > A > Loop', 'Loop > B')],
    'everything on output 0': [loop('Loop > A > Loop', 'Loop > B'), /"A"/, loop('Loop:1 > A > Loop', 'Loop > B')],
    'a swapped inner loop': [
      nested('Inner > A > Inner', 'Inner:1 > Outer'),
      { node: 'Inner' },
      nested('Inner:1 > A > Inner', 'Inner > Outer'),
    ],
    'no body': [loop('Loop > B'), /Nothing hangs on output 1/],
  },
})

testRule('loop-not-closed', {
  valid: { 'a loop': loop('Loop:1 > A > Loop') },
  invalid: {
    'an open loop': [loop('Loop:1 > A'), /first batch/],
    'an end that never comes': [loop('Loop:1 > A', 'Loop > B'), { severity: 'error' }],
  },
})

testRule('endless-loop', {
  valid: { batches: loop('Loop:1 > A > Loop'), polling: flow({ ...steps, If }, 'Start > A > If:1 > B > A') },
  invalid: {
    'a cycle with no way out': [flow(steps, 'Start > A > B > A'), { severity: 'error' }],
    'one inside a sound loop': [loop('Loop:1 > A > Loop', 'A > A'), { node: 'A' }],
    'one that may run dry': [flow({ ...steps, B: node('code') }, 'Start > A > B > A'), { severity: 'warning' }],
  },
})

const merge = (mode, input) => flow({ ...steps, Merge: node('merge', { mode }) }, 'A > Merge', `B > Merge:${input}`)

testRule('merge-inputs', {
  valid: { 'a link to each': merge('combine', 1) },
  invalid: {
    'both links on one input': [merge('combine', 0), { severity: 'error', message: /input 1/ }],
    'choosing the only branch': [
      flow({ Start: node('manualTrigger'), Merge: node('merge', { mode: 'chooseBranch' }) }),
      { severity: 'warning' },
    ],
    'appending nothing': [merge('append', 0), { severity: 'warning' }],
  },
})

const failing = node('noOp', {}, { onError: 'continueErrorOutput' })

testRule('error-output', {
  valid: { 'a handler': flow({ ...steps, A: failing }, 'Start > A:1 > B') },
  invalid: { 'failures that vanish': [flow({ ...steps, A: failing }), { severity: 'warning', message: /vanish/ }] },
})

testRule('always-output', {
  valid: { 'a node with one way out': flow({ ...steps, A: node('noOp', {}, { alwaysOutputData: true }) }) },
  invalid: {
    'a failure that takes both ways': [
      flow({ ...steps, A: { ...failing, alwaysOutputData: true }, C: node('noOp') }, 'Start > A > B', 'A:1 > C'),
      /When it fails/,
    ],
  },
})

testRule('dead-end', { invalid: { 'an If with nothing after it': [single('if'), /no effect/] } })

const hook = (parameters) => node('webhook', { path: 'p', ...parameters })
const Hook = hook({ responseMode: 'responseNode' })
const Respond = node('respondToWebhook')

testRule('response-mode', {
  valid: {
    'a pair': flow({ Hook, A, Respond }),
    "a Wait's own answer": flow({
      Hook: hook(),
      Wait: node('wait', { resume: 'webhook', responseMode: 'responseNode' }),
      Respond,
    }),
  },
  invalid: {
    'no Respond node': [flow({ Hook, A }), { node: 'Hook', path: 'parameters.responseMode' }],
    'one that is not linked': [flow({ Hook, A, Respond }, 'Hook > A'), /Add one/],
    'no mode': [flow({ Hook: hook(), Respond }), /must be "responseNode"/, flow({ Hook, Respond })],
    'another mode': [flow({ Hook: hook({ responseMode: 'lastNode' }), Respond }), /fails every call/],
    'a form': [flow({ Form: node('formTrigger'), Respond }), /completion/],
  },
})

testRule('needs-trigger', {
  valid: { 'a form of two pages': flow({ Form: node('formTrigger'), Page: node('form') }) },
  invalid: {
    'an answer to a schedule': [flow({ Clock: node('scheduleTrigger'), Respond }), /a webhook/],
    'a page with no form': [single('form'), /form trigger/],
    'a page after the end': [
      flow({ Form: node('formTrigger'), End: node('form', { operation: 'completion' }), Page: node('form') }),
      /"Page"/,
    ],
  },
})

const Filter = node('filter')

testRule('unanswered-call', {
  valid: {
    'an answer on each branch': flow({ Hook, If, Respond, Other: Respond }, 'Hook > If > Respond', 'If:1 > Other'),
    'a filter after the answer': flow({ Hook, Respond, Filter }),
    'a filter beside a sure answer': flow({ Hook, Respond, Filter }, 'Hook > Filter > Respond', 'Hook > Respond'),
    'a filter that always gives an item': flow({ Hook, Filter: { ...Filter, alwaysOutputData: true }, Respond }),
  },
  invalid: {
    'a filter before the answer': [
      flow({ Hook, Filter, Respond }),
      { severity: 'warning', node: 'Filter', message: /no answer/ },
    ],
    'a branch without one': [flow({ Hook, If, Respond }), /Output 1 \(false\)/],
    'a search': [flow({ Hook, Find: node('postgres', { operation: 'select' }), Respond }), /no items/],
  },
})

testRule('webhook-path', {
  valid: { 'two methods': flow({ A: hook(), B: hook({ httpMethod: 'POST' }) }, 'A') },
  invalid: {
    twins: [flow({ A: hook(), B: hook({ path: '/p' }) }, 'A'), { node: 'B' }],
    'a whole address': [flow({ A: hook({ path: 'https://example.com/webhook/p' }) }), /no host/],
    braces: [flow({ A: hook({ path: 'users/{id}' }) }), /:name/],
  },
})
