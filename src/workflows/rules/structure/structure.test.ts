import { flow, node, single, testRule } from '../../../../test/rules.ts'

const sound = single('noOp')
const whole = (fields) => ({ ...sound, ...fields })
const step = (fields) => single('noOp', {}, fields)

testRule('workflow-name', {
  valid: { 'a name': sound },
  invalid: {
    'an empty name': [whole({ name: ' ' }), { severity: 'error', path: 'name' }],
    'a long name': [whole({ name: 'x'.repeat(129) }), /128/],
    'a clipboard copy': [whole({ name: undefined }), { severity: 'warning' }],
  },
})

testRule('workflow-nodes', {
  invalid: {
    'no nodes': [whole({ nodes: [] }), /at least one/],
    'a node that is no object': [whole({ nodes: [...sound.nodes, 'Set'] }), { path: 'nodes[2]' }],
    'more nodes than can be checked': [whole({ nodes: Array(10_001).fill({}) }), /Over 10000/],
  },
})

testRule('stray-key', {
  valid: { "an export's own fields": whole({ id: 'a1', versionId: 'v', createdAt: '2024', active: true, tags: [] }) },
  invalid: {
    'a setting at the top': [whole({ timezone: 'UTC' }), /settings/, whole({ settings: { timezone: 'UTC' } })],
    'a parameter on the node': [single('limit', {}, { maxItems: 2 }), /parameters/, single('limit', { maxItems: 2 })],
    'a respelt field': [step({ on_error: 'stopWorkflow' }), /onError/, step({ onError: 'stopWorkflow' })],
    'a similar field': [step({ credential: {} }), /"credentials"/],
  },
})

testRule('workflow-settings', {
  valid: { none: whole({ settings: undefined }), defaults: whole({ settings: { saveManualExecutions: 'DEFAULT' } }) },
  invalid: {
    'a list': [whole({ settings: [] }), /must be an object/],
    'a wrong choice': [whole({ settings: { executionOrder: 'v2' } }), /v0, v1/],
    'a number in quotes': [
      whole({ settings: { executionTimeout: '60' } }),
      /a number/,
      whole({ settings: { executionTimeout: 60 } }),
    ],
    'an unknown key': [whole({ settings: { retries: 2 } }), { severity: 'warning' }],
  },
})

testRule('node-name', { invalid: { 'no name': [step({ name: '' }), { path: 'nodes[1].name' }] } })
testRule('duplicate-name', { invalid: { twins: [step({ name: 'Start' }), { node: 'Start' }] } })

testRule('node-id', {
  valid: { 'no id': sound },
  invalid: {
    'an empty id': [step({ id: '' }), /leave it out/],
    'a number': [step({ id: 2 }), /text/, step({ id: '2' })],
  },
})

testRule('duplicate-id', {
  invalid: { twins: [flow({ A: node('manualTrigger', {}, { id: '1' }), B: node('noOp', {}, { id: '1' }) }), /"A"/] },
})

testRule('node-position', {
  invalid: {
    none: [step({ position: undefined }), /two numbers/],
    'x and y': [step({ position: { x: 1, y: '2' } }), /two numbers/, step({ position: [1, 2] })],
  },
})

testRule('node-settings', {
  valid: { retries: step({ retryOnFail: true, maxTries: 3, onError: 'continueRegularOutput' }) },
  invalid: {
    'an invented onError': [step({ onError: 'continue' }), /continueRegularOutput/],
    'a switch in quotes': [step({ executeOnce: 'false' }), /boolean/, step({ executeOnce: false })],
    'tries without retrying': [step({ maxTries: 3 }), { severity: 'warning', message: /retryOnFail/ }],
    'too many tries': [step({ retryOnFail: true, maxTries: 9 }), /between 2 and 5/],
    'parameters as a list': [step({ parameters: [] }), /an object/],
  },
})
