import { expect, test } from 'vitest'
import { app } from '../../../test/harness.ts'
import { connectionsOf, linksOf } from '../workflow.ts'
import { readWorkflow } from './read.ts'

const draft = `# Nightly sync
name: Sync
nodes:
  Start: manualTrigger # by hand for now

  Loop: {splitInBatches: {batchSize: 10,   reset: true}}
  Fetch:
    # the staging host
    httpRequest:
      url: 'https://example.com/{{ $json.id }}' # one at a time
      httpMethod: POST
      authentication: none
links: |
  Start -> Loop # first
  Loop.done -> Fetch -> Loop
`

async function rewritten(text, change) {
  const source = await readWorkflow(app().context, text)
  const changed = structuredClone(source.workflow)
  change(changed, changed.nodes.at(-1))
  return source.rewrite(changed)
}

const relink = (workflow, change) => {
  workflow.connections = connectionsOf(change(linksOf(workflow.connections)))
}

test.each([
  ['nothing', () => {}, '', ''],
  ['a value', (_, fetch) => Object.assign(fetch.parameters, { url: 'x' }), `'https://example.com/{{ $json.id }}'`, 'x'],
  [
    'a key',
    (_, fetch) => Object.assign(fetch.parameters, { method: 'POST', httpMethod: undefined }),
    'httpMethod',
    'method',
  ],
  ['a removed key', (_, fetch) => delete fetch.parameters.httpMethod, '      httpMethod: POST\n', ''],
  ['a new key', (_, fetch) => Object.assign(fetch, { retryOnFail: true }), 'none\n', 'none\n    retryOnFail: true\n'],
  ['a value in braces', ({ nodes }) => Object.assign(nodes[1].parameters, { batchSize: 5 }), '10', '5'],
  ['a key in braces', ({ nodes }) => delete nodes[1].parameters.reset, ',   reset: true', ''],
  ['a version', (_, fetch) => Object.assign(fetch, { typeVersion: 4.1 }), 'httpRequest', 'httpRequest@4.1'],
  [
    'a link',
    (workflow) =>
      relink(workflow, (links) => links.map((link) => (link.from === 'Loop' ? { ...link, output: 1 } : link))),
    'Loop.done -> Fetch -> Loop',
    'Loop.loop -> Fetch -> Loop',
  ],
])('changing %s touches no other text', async (_, change, from, to) => {
  expect(await rewritten(draft, change)).toBe(draft.replace(from, to))
})

test('line endings and the text around a fence stay', async () => {
  const text = `Here:\n\`\`\`yaml\n${draft}\`\`\`\nDone.`.replaceAll('\n', '\r\n')
  expect(await rewritten(text, (workflow) => Object.assign(workflow, { name: 'New' }))).toBe(
    text.replace('name: Sync', 'name: New'),
  )
})

test('JSON keeps its indentation and its envelope', async () => {
  const text = `${JSON.stringify({ data: { name: 'Old', nodes: [], connections: {} } }, null, '\t')}\n`
  expect(await rewritten(text, (workflow) => Object.assign(workflow, { name: 'New' }))).toBe(text.replace('Old', 'New'))
})
