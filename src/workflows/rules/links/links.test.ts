import { flow, node, single, testRule } from '../../../../test/rules.ts'

const sound = single('noOp', {}, { id: 'n1' })
const linked = (connections) => ({ ...sound, connections })
const entry = { node: 'Node', type: 'main', index: 0 }
const steps = { Start: node('manualTrigger'), A: node('noOp'), B: node('noOp') }

testRule('connections-shape', {
  valid: { 'an output that is null': linked({ Start: { main: [[entry], null] } }) },
  invalid: {
    'a list': [linked([]), /an object/],
    'a level too few': [linked({ Start: { main: [entry] } }), /inside a list/, sound],
    'no kind': [linked({ Start: [[entry]] }), /their kind/, sound],
    'a bare name': [linked({ Start: { main: [['Node']] } }), /index/, sound],
    'no index': [linked({ Start: { main: [[{ node: 'Node', type: 'main' }]] } }), /index/, sound],
    'flat links that may be one for each output': [
      { ...single('if'), connections: { Node: { main: [entry, entry] } } },
      /for each output/,
    ],
  },
})

testRule('link-source', {
  invalid: {
    'an id': [
      { ...flow({ A: node('noOp', {}, { id: 'a' }), Node: node('noOp') }), connections: { a: { main: [[entry]] } } },
      /is an id/,
      flow({ A: node('noOp', {}, { id: 'a' }), Node: node('noOp') }),
    ],
    'a similar name': [linked({ Starter: { main: [[entry]] } }), /Did you mean "Start"/],
  },
})

testRule('link-target', {
  invalid: {
    'an id': [linked({ Start: { main: [[{ ...entry, node: 'n1' }]] } }), /is an id/, sound],
    'other letters': [linked({ Start: { main: [[{ ...entry, node: 'node ' }]] } }), /"Node"/, sound],
    'a missing node': [flow(steps, 'Start > Gone'), { node: 'Start', path: 'connections.Start.main[0][0].node' }],
  },
})

const model = 'Model ai_languageModel> Agent'
const ai = (nodes, ...links) =>
  flow(
    { Start: node('chatTrigger'), Agent: node('agent'), Model: node('lmChatOpenAi'), ...nodes },
    'Start > Agent',
    ...links,
  )
const memory = { Memory: node('memoryBufferWindow') }

testRule('link-direction', {
  valid: { 'a model attached to an agent': ai({}, model) },
  invalid: { 'an agent attached to its model': [ai({}, 'Agent ai_languageModel> Model'), /wrong way/, ai({}, model)] },
})

testRule('link-kind', {
  valid: { 'a community sub-node': ai({ Own: node('n8n-nodes-acme.memory') }, model, 'Own ai_memory> Agent') },
  invalid: {
    'a memory as a tool': [
      ai(memory, model, 'Memory ai_tool> Agent'),
      /gives ai_memory/,
      ai(memory, model, 'Memory ai_memory> Agent'),
    ],
    'a model on a main link': [ai({}, 'Model > Agent'), /no main output/, ai({}, model)],
    'a plain node as a tool': [
      ai({ Mail: node('gmail') }, model, 'Mail ai_tool> Agent'),
      /gmailTool/,
      ai({ Mail: node('gmailTool') }, model, 'Mail ai_tool> Agent'),
    ],
    'an output by name': [flow(steps, 'Start > A', 'A error> B'), /under "main"/],
    'an entry of another type': [linked({ Start: { main: [[{ ...entry, type: 'ai_tool' }]] } }), /must be that/, sound],
  },
})

const branching = { ...steps, If: node('if') }

testRule('link-output', {
  valid: { 'an error output': flow({ ...steps, A: node('noOp', {}, { onError: 'continueErrorOutput' }) }, 'A:1 > B') },
  invalid: {
    'counting from one': [flow(steps, 'Start:1 > A'), /no output 1/, flow(steps, 'Start > A')],
    'an error output that is not on': [flow(steps, 'Start > A', 'Start:1 > B'), /continueErrorOutput/],
    'a third branch': [flow(branching, 'If > A', 'If:2 > B'), /1 \(false\)/, flow(branching, 'If > A', 'If:1 > B')],
    'a branch that may be either': [flow(branching, 'If:2 > B'), /0 \(true\)/],
  },
})

const merging = (numberInputs) => flow({ ...steps, Merge: node('merge', { numberInputs }) }, 'A > Merge:3')
const parsing = (parameters) =>
  ai(
    { Agent: node('agent', parameters), Parser: node('outputParserStructured') },
    model,
    'Parser ai_outputParser> Agent',
  )

testRule('link-input', {
  valid: { 'a Merge with four inputs': merging(4) },
  invalid: {
    'a Merge with too few': [merging(2), /numberInputs/],
    'a second input': [flow(steps, 'Start > A:1'), /no input 1/, flow(steps, 'Start > A')],
    'a link into a trigger': [flow(steps, 'A > Start'), /A trigger starts/],
    'items into a sub-node': [ai({}, model, 'Start > Model'), /sub-node/],
    'a parser that is not switched on': [parsing({}), /hasOutputParser/, parsing({ hasOutputParser: true })],
    'a memory on a chain': [
      ai({ ...memory, Agent: node('chainLlm') }, model, 'Memory ai_memory> Agent'),
      /no ai_memory input/,
    ],
  },
})

testRule('duplicate-link', { invalid: { twins: [flow(steps, 'Start > A', 'Start > A'), /twice/] } })

testRule('attachments', {
  valid: { 'a model': ai({}, model) },
  invalid: {
    'an agent without a model': [ai({}), { node: 'Agent', severity: 'error', message: /no Chat Model/ }],
    'a disabled model': [ai({ Model: node('lmChatOpenAi', {}, { disabled: true }) }, model), /Enable "Model"/],
    'two memories': [
      ai({ ...memory, More: memory.Memory }, model, 'Memory ai_memory> Agent', 'More ai_memory> Agent'),
      /takes 1/,
    ],
    'no parser': [ai({ Agent: node('agent', { hasOutputParser: true }) }, model), { severity: 'warning' }],
  },
})
