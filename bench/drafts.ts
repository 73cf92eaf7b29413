import { deepStrictEqual } from 'node:assert'
import { parseArgs } from 'node:util'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { messageOf } from '../src/core/errors.ts'
import { Services } from '../src/core/services.ts'
import { loadCatalog } from '../src/workflows/catalog/load.ts'
import { draftCard } from '../src/workflows/draft/card.ts'
import { requireWorkflow } from '../src/workflows/draft/read.ts'
import { writeDraft } from '../src/workflows/draft/write.ts'
import { median } from './common/median.ts'
import { meaningIn } from './drafts/oracle.ts'
import { readFaults } from './faults/data.ts'

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { n8n: { type: 'string' } },
})
if (!positionals[0] || !options.n8n) throw new Error('Usage: npm run bench -- drafts DATA --n8n N8N_FOLDER')

const scope = new Services({}).scope('default')
const catalog = await loadCatalog(scope)
const meaning = meaningIn(options.n8n)
const cases = readFaults(positionals[0]).sound

const rows: Record<'nodes' | 'draft' | 'json' | 'write' | 'read', number>[] = []
for (const { id, workflow } of cases) {
  try {
    const start = performance.now()
    const draft = writeDraft(workflow, catalog)
    const written = performance.now()
    const back = await requireWorkflow(scope, draft)
    const times = { write: written - start, read: performance.now() - written }
    deepStrictEqual(meaning(back), meaning(workflow))
    rows.push({
      nodes: workflow.nodes.length,
      draft: countTokens(draft),
      json: countTokens(JSON.stringify(workflow)),
      ...times,
    })
  } catch (error) {
    console.error(
      `${id}: ${messageOf(error)
        .replace(/^(?![+-]).*\n(?=.*\n)/gm, '')
        .slice(0, 600)}`,
    )
  }
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)
const percent = (share: number) => `${(100 * share).toFixed(1)}%`

console.log(`Meaning intact: ${rows.length} of ${cases.length}`)
for (const [label, some] of [
  ['Up to 12 nodes', rows.filter(({ nodes }) => nodes <= 12)],
  ['All', rows],
] as const) {
  const shares = some.map(({ draft, json }) => draft / json)
  const total = sum(some.map(({ draft }) => draft)) / sum(some.map(({ json }) => json))
  const halved = shares.filter((share) => share <= 0.5).length
  console.log(
    `${label}: ${percent(total)} of minified JSON's tokens in total, median ${percent(median(shares))}, mean ${percent(sum(shares) / shares.length)}, ${halved} of ${some.length} at half or less`,
  )
}
const small = cases
  .filter(({ workflow }) => workflow.nodes.length <= 12)
  .map(({ workflow }) => JSON.stringify(workflow))
const longTexts = small.flatMap((json) => json.match(/"(?:[^"\\]|\\.)*"/g) ?? []).filter((text) => text.length > 100)
const tokensIn = (texts: string[]) => sum(texts.map((text) => countTokens(text)))
console.log(
  `Up to 12 nodes: texts of over 100 characters are ${percent(tokensIn(longTexts) / tokensIn(small))} of the JSON`,
)
const time = (key: 'write' | 'read') => `${median(rows.map((row) => row[key])).toFixed(2)} ms`
console.log(
  `Median time to write ${time('write')}, to read ${time('read')}. Syntax card: ${countTokens(draftCard)} tokens`,
)
