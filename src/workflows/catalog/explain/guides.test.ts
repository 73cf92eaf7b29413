import { expect, test } from 'vitest'
import { catalog } from '../../../../test/catalog.ts'
import { app } from '../../../../test/harness.ts'
import { realN8n } from '../../../../test/n8n.ts'
import { actionsOf, defaultAction } from '../actions.ts'
import { exampleOf } from './example.ts'

const n8n = await realN8n()

const sales = [
  { id: 1, region: 'west', amount: 1, total: 1, price: 2, qty: 3, type: 'invoice', email: 'a', first: 'Ada' },
  { id: 2, region: 'west', amount: 4, total: 200, price: 1, qty: 1, type: 'other', email: 'a', first: 'Lin' },
]

test.each([
  ['summarize', sales, { items: 1, sample: { region: 'west', sum_amount: 5 } }],
  ['aggregate', sales, { sample: { ids: [1, 2] } }],
  ['sort', sales, { sample: { id: 2 } }],
  ['filter', sales, { items: 1, sample: { id: 2 } }],
  ['switch', sales, { branches: { invoice: 1 } }],
  ['set', sales, { sample: { name: 'Ada', total: 6 } }],
  ['code', sales, { sample: { total: 6 } }],
  ['code:runOnceForEachItem', sales, { sample: { id: 1, total: 6 } }],
  ['removeDuplicates', sales, { items: 1 }],
  ['renameKeys', { mail: 'a' }, { sample: { email: 'a' } }],
  ['splitOut', { body: { lines: [{ sku: 'a' }, { sku: 'b' }] } }, { items: 2, sample: { sku: 'a' } }],
  ['html:extractHtmlContent', { data: '<a href="/a">A</a><a href="/b">B</a>' }, { sample: { links: ['/a', '/b'] } }],
  [
    'httpRequest',
    { id: 7, note: 'a "b"' },
    { sent: [{ url: 'https://example.com/orders/7', body: { note: 'a "b"' } }] },
  ],
])('on real n8n, the example of %s does what its guide says', async (target, items, step) => {
  const [name, id] = target.split(':')
  const node = catalog.node(catalog.resolve(name))
  const { line } = exampleOf(catalog, node, actionsOf(node).find((action) => action.id === id) ?? defaultAction(node))
  const workflow = `name: Guide\nnodes:\n  Start: manualTrigger\n  Step:\n    ${line}\nlinks: Start -> Step\n`
  const { steps } = await app(n8n.options).invoke('workflow_trial', { workflow, input: items })
  expect(steps.at(-1)).toMatchObject({ node: 'Step', ...step })
})
