import { expect, test } from 'vitest'
import { catalog } from '../../../../test/catalog.ts'
import { app } from '../../../../test/harness.ts'
import { readWorkflow } from '../../draft/read.ts'
import { checkWorkflow } from '../../rules/check.ts'
import { formatIssue } from '../../rules/issue.ts'
import { actionsOf, defaultAction } from '../actions.ts'
import { attachmentKey, draftExample } from './example.ts'

/** For each kind of sub-node: a node to attach it to, and what else that one needs. */
const hosts = {
  ai_languageModel: (node) =>
    node.type.includes('.lmChat')
      ? 'agent: {promptType: define, text: Hi}'
      : 'chainLlm: {promptType: define, text: Hi}',
  ai_tool: () => 'agent: {promptType: define, text: Hi}, model: Brain',
  ai_memory: () => 'agent: {promptType: define, text: Hi}, model: Brain',
  ai_outputParser: () => 'agent: {promptType: define, text: Hi, hasOutputParser: true}, model: Brain',
}

/** The example in the least workflow that gives it a trigger, and items of no known shape. */
function around(node, action) {
  const example = draftExample(catalog, node, action, 'Step').replace(/^/gm, '  ')
  if (node.isTrigger) return `name: Example\nnodes:\n${example}\n`
  const parameters = action.parameters
  const kind = node.outputs(parameters)?.find(({ type }) => type !== 'main')?.type
  const host = hosts[kind]?.(node)
  const inputs = node.inputs(parameters)?.filter(({ type }) => type === 'main') ?? []
  const trigger = node.type.endsWith('.form')
    ? '{formTrigger: {formTitle: Hello, formFields: [{fieldLabel: Name}]}}'
    : node.type.endsWith('.respondToWebhook')
      ? '{webhook: {path: hello, responseMode: responseNode}}'
      : `{chatTrigger: {${/\.chat(Tool|HitlTool)?$/.test(node.type) ? 'public: true, options: {responseMode: responseNodes}' : ''}}}`
  return [
    'name: Example\nnodes:',
    `  Start: ${trigger}`,
    '  Data: {httpRequest: {url: "https://example.com"}}',
    example,
    host ? `  Host: {${host}, ${attachmentKey(kind)}: Step}` : '',
    host?.includes('Brain') ? '  Brain: lmChatOpenAi' : '',
    'links: |\n  Start -> Data',
    host ? '  Data -> Host' : '',
    ...inputs.map((_, at) => `  Data -> Step.input${at + 1}`),
  ].join('\n')
}

test('the example of every action of every node compiles and has no error', async () => {
  const { context } = app()
  const failures = []
  let count = 0
  for (const node of catalog.types.map((type) => catalog.node(type))) {
    if (node.description.hidden) continue
    // A tool variant has the parameters of its node.
    for (const action of node.type.endsWith('Tool') ? [defaultAction(node)] : actionsOf(node)) {
      const { workflow, problems } = await readWorkflow(context, around(node, action))
      const errors = checkWorkflow(workflow, catalog).filter(({ severity }) => severity === 'error')
      const found = [...problems.map(({ message }) => message), ...errors.map(formatIssue)]
      if (found.length > 0) failures.push(`${catalog.shortName(node.type)} ${action.id}: ${found[0]}`)
      count++
    }
  }
  expect(failures).toEqual([])
  expect(count).toBeGreaterThan(3000)
}, 300_000)
