import { describe, expect, test } from 'vitest'
import { app, cli, folder } from '../../../test/harness.ts'
import { anthropicServer, openaiServer } from '../../../test/models.ts'
import { GuardError } from '../../core/errors.ts'
import { GenerationError, ResponseParseError, ValidationError } from './errors.ts'

const digest = (operation = 'post', extra = '') => `name: Morning
nodes:
  Nine:
    scheduleTrigger: {rule: [{triggerAtHour: 9}]}
  Tell:
    slack: {operation: ${operation}, select: channel, channelId: "#daily", text: Good morning${extra}}
links: Nine -> Tell
`
const wrong = digest('broadcast')
const description = 'Every day at 9, post Good morning to Slack'

async function dryRun(script, options = {}, input = {}) {
  const model = await anthropicServer(script)
  const result = app({ ...model.options, ...options }).invoke('workflow_build', { description, dryRun: true, ...input })
  return { result, requests: model.requests }
}

describe('with Anthropic', () => {
  test('a dry run needs no n8n, and an unquoted description leaves --dry-run a flag', async () => {
    const model = await anthropicServer([digest(), digest()])
    const { status, stdout, stderr } = await cli(['build', ...description.split(' '), '--dry-run'], { env: model.env })
    expect([status, stderr]).toEqual([0, 'Asking claude-sonnet-4-6…\n'])
    expect(stdout).toContain('# Needs Slack API. For "Tell".')
    expect(model.requests[0].body).toMatchObject({
      messages: [{ role: 'user', content: description }],
      tool_choice: { type: 'tool', name: 'generate_workflow' },
      system: [{ cache_control: { type: 'ephemeral' }, text: expect.stringContaining('scheduleTrigger: ') }],
    })
    const cwd = folder({ 'saved.yaml': stdout })
    expect((await cli(['validate', 'saved.yaml'], { cwd })).status).toBe(0)

    const { json } = await cli(['build', '--dry-run', description, '--name', 'Mine', '--json'], { env: model.env })
    expect(json).toMatchObject({
      workflowId: null,
      name: 'Mine',
      workflow: { name: 'Mine', nodes: [{ name: 'Nine' }, { type: 'n8n-nodes-base.slack' }] },
      generationAttempts: 1,
      activationRequired: true,
      dryRun: true,
      credentialsNeeded: [{ service: 'Slack API', credentialType: 'slackApi' }],
    })
  })

  test('findings are fed back, on a cached prompt, and the last attempt is cooler', async () => {
    const logged = []
    const logger = Object.fromEntries(
      ['debug', 'info', 'warn', 'error'].map((level) => [level, () => logged.push(level)]),
    )
    const { result, requests } = await dryRun(['nodes: [', wrong, digest()], { logger })
    expect(await result).toMatchObject({
      generationAttempts: 3,
      attempts: [
        { validationPassed: false, tokensInput: 1850, tokensCached: 0, issues: [{ rule: 'syntax' }] },
        { validationPassed: false, tokensCached: 1800 },
        { validationPassed: true, tokensOutput: 200 },
      ],
    })
    const [first, second, third] = requests.map(({ body }) => body)
    expect(third.system).toEqual(first.system)
    expect(third.temperature).toBeLessThan(second.temperature)
    expect(third.messages[0].content).toMatch(/Your last draft.*error "Tell" parameters.operation: .*broadcast/s)
    expect(new Set(logged)).toEqual(new Set(['debug', 'info', 'warn']))
  })

  test('what repair can mend costs no second call', async () => {
    const { result, requests } = await dryRun([digest('POST')])
    const { workflow, fixes, attempts } = await result
    expect(workflow.nodes[1].parameters.operation).toBe('post')
    expect([requests.length, fixes.length, attempts[0].issues[0].severity]).toEqual([1, 1, 'error'])
  })

  test('an invented node type is answered with real ones', async () => {
    const invented = digest().replace(/slack: .*/, 'spreadsheetAppendRow: {}')
    const { result, requests } = await dryRun([invented, digest()])
    await result
    expect(requests[1].body.messages[0].content).toContain('googleSheets: {resource: sheet, operation: append,')
  })

  test('three failures are a ValidationError with each attempt', async () => {
    const error = await (await dryRun([wrong, wrong, wrong])).result.catch((thrown) => thrown)
    expect(error).toBeInstanceOf(ValidationError)
    expect(error).toMatchObject({ issues: [{ node: 'Tell' }], attemptMetadata: { length: 3 }, warnedRules: [] })
  })

  test('a model that takes no temperature and no forced call is asked without them', async () => {
    const { result, requests } = await dryRun([wrong, digest()], { model: 'claude-opus-5-5' })
    expect((await result).attempts.map(({ temperature }) => temperature)).toEqual([undefined, undefined])
    expect(requests).toHaveLength(4)
  })

  test('a rate limit and an outage are waited out', async () => {
    const { result } = await dryRun([
      { status: 429, message: 'Slow down' },
      { status: 529, message: 'Overloaded' },
      digest(),
    ])
    expect((await result).generationAttempts).toBe(1)
  })

  test.each([
    [[], { anthropicApiKey: 'wrong' }, GenerationError, /401 invalid API key\. Check ANTHROPIC_API_KEY/],
    [[{ status: 404, message: 'model: nope' }], {}, GenerationError, /model: nope\. Check the model's name/],
    [Array(3).fill({ text: 'Which channel?' }), {}, ResponseParseError, /It said: Which channel\?/],
    [[{ call: { draft: 'name: Cut' }, stop: 'max_tokens' }], {}, ResponseParseError, /limit of length/],
    [[], { anthropicApiKey: undefined }, GuardError, /Set ANTHROPIC_API_KEY/],
  ])('failure %#', async (script, options, kind, message) => {
    const error = await (await dryRun(script, options)).result.catch((thrown) => thrown)
    expect(error).toBeInstanceOf(kind)
    expect(error.message).toMatch(message)
  })

  test('no call is paid for with a blank description or no n8n to deploy to', async () => {
    const blank = await dryRun([digest()], {}, { description: '  ' })
    await expect(blank.result).rejects.toBeInstanceOf(GuardError)
    const nowhere = await dryRun([digest()], {}, { dryRun: false })
    await expect(nowhere.result).rejects.toThrow(/N8N_BASE_URL/)
    expect([...blank.requests, ...nowhere.requests]).toEqual([])
  })

  test('a secret in the description is kept from the model', async () => {
    const token = `ghp_${'a1B2'.repeat(9)}`
    const { result, requests } = await dryRun([digest()], {}, { description: `${description} with the token ${token}` })
    expect((await result).notes).toEqual([expect.stringContaining('kept from the model')])
    expect(JSON.stringify(requests)).not.toContain(token)
  })

  test('a reply that names a file is not read as one', async () => {
    const path = `${folder({ 'mine.yaml': digest() })}/mine.yaml`
    await expect((await dryRun([path, path, path])).result).rejects.toBeInstanceOf(ValidationError)
  })
})

describe('with an OpenAI-compatible server', () => {
  const build = (server, ...flags) =>
    cli(['build', description, '--dry-run', '--json', ...flags], { env: { OPENAI_BASE_URL: server.url } })

  test('it needs an address and a model, and no key', async () => {
    const server = await openaiServer([wrong, digest()])
    expect((await build(server)).stderr).toMatch(/Name the model/)
    expect((await build(server, '--model', 'qwen3')).json).toMatchObject({ name: 'Morning', generationAttempts: 2 })
    expect(server.requests[0].body).toMatchObject({
      model: 'qwen3',
      messages: [{ role: 'system' }, { role: 'user' }],
      tool_choice: { type: 'function', function: { name: 'generate_workflow' } },
    })
  })

  test.each([
    ['in a code fence', `Here it is:\n\`\`\`yaml\n${digest()}\`\`\`\nEnjoy!`],
    ['as a call in text', JSON.stringify({ name: 'generate_workflow', arguments: { draft: digest() } })],
  ])('a model without tools may give its draft %s', async (_, text) => {
    const server = await openaiServer([{ text }])
    expect((await build(server, '--model', 'gemma2')).json).toMatchObject({ name: 'Morning', generationAttempts: 1 })
  })

  test.each([
    ['vLLM', 400, '"auto" tool choice requires --enable-auto-tool-choice', 2],
    ['OpenRouter', 404, 'No endpoints found that support tool use', 1],
  ])('%s, which refuses tools in its own words, is asked without them', async (_, status, message, refusals) => {
    const server = await openaiServer([...Array(refusals).fill({ status, message }), { text: digest() }])
    expect((await build(server, '--model', 'any')).json).toMatchObject({ name: 'Morning', generationAttempts: 1 })
    expect(server.requests.at(-1).body.tools).toBeUndefined()
  })
})
