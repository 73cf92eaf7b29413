import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { cli, folder } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'

const { env } = await realN8n()
const examples = fileURLToPath(new URL('../../../examples/workflows/', import.meta.url))

test('the examples pass their cases', async () => {
  const { status, stdout } = await cli(['test', examples], { env })
  expect(stdout).toContain('4 passed, 0 failed')
  expect(status).toBe(0)
})

test('each unmet expectation and each faulty file is reported, and the rest still run', async () => {
  const outputs = { Stock: [{ product: 'Tea', left: 2 }] }
  const cases = [
    { name: 'right', outputs, expect: { items: { Stock: 1 } } },
    { name: 'wrong', outputs, expect: { sent: { Warn: [{ text: 'None left' }] }, items: { Stok: 1 }, error: 'down' } },
    { name: 'fails', outputs: { ...outputs, Warn: { $error: 'Slack is down' } } },
    { name: 'should fail', outputs: { ...outputs, Warn: { $error: 'Slack is down' } }, expect: { error: 'down' } },
  ]
  const cwd = folder({
    'a.yaml': readFileSync(`${examples}stock-alert.yaml`),
    'a.cases.yaml': `\uFEFF${JSON.stringify({ cases }, null, 1).replaceAll('\n', '\r\n')}`,
    'deep/b.cases.yaml': 'cases: [{ expects: {} }]',
    'c.cases.yaml': 'version: 2\ncases: [{}]',
  })
  const { status, json } = await cli(['test', '--json'], { env, cwd })
  expect(status).toBe(1)
  expect(json.cases.map(({ name, failures }) => [name, ...failures])).toEqual([
    ['right'],
    [
      'wrong',
      'error: expected "down", got nothing',
      expect.stringContaining('Did you mean "Stock"'),
      expect.stringContaining('Only 2 left of Tea.'),
    ],
    ['fails', expect.stringContaining('Failed at "Warn": Slack is down')],
    ['should fail'],
    ['reading', expect.stringContaining('newer Flowjig')],
    ['reading', expect.stringContaining('expects')],
  ])
})

test('a folder with no cases is a failure, not a pass', async () => {
  expect(await cli(['test', folder()], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no cases'),
  })
})
