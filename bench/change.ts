import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { type Operation, present } from '../src/core/operation.ts'
import { loadCatalog } from '../src/workflows/catalog/load.ts'
import { workflowEdit, workflowGet } from '../src/workflows/change/index.ts'
import { connect } from '../src/workflows/n8n/connect.ts'
import { removeWorkflow } from '../src/workflows/n8n/publish.ts'
import { createWorkflow } from '../src/workflows/n8n/save.ts'
import type { Workflow } from '../src/workflows/workflow.ts'
import { readFaults } from './faults/data.ts'

const [data] = parseArgs({ allowPositionals: true }).positionals
if (!data) throw new Error('Usage: npm run bench -- change DATA, with N8N_BASE_URL and N8N_API_KEY set')

const home = mkdtempSync(join(tmpdir(), 'flowjig-bench-'))
const runtime = createRuntime({ home })
const context = runtime.context({ caller: localCaller('agent', 'bench') })
const [n8n, catalog] = await Promise.all([connect(context), loadCatalog(context)])

/** What a model writes and then reads in one call. */
async function cost(operation: Operation, input: object): Promise<number> {
  const reply = present(operation, await context.invoke(operation, input))
  return countTokens(operation.name + JSON.stringify(input)) + countTokens(reply)
}

/** The middle one of a workflow's plain text parameters. */
function target({ nodes }: Workflow) {
  const texts = nodes.flatMap(({ name: node, type, typeVersion, parameters }) => {
    const view = catalog.node(type, typeVersion)?.view(parameters)
    const isText = (name: string) => view?.property(name)?.type === 'string' && !view.property(name)?.noDataExpression
    const names = type.endsWith('.stickyNote') ? [] : Object.keys(parameters).filter(isText)
    return names.map((name) => ({ node, set: { [name]: `${parameters[name]}2` } }))
  })
  return texts[texts.length >> 1]
}

const rows: { edit: number; json: number; ms: number }[] = []
for (const { id: label, workflow } of readFaults(data).sound) {
  const edit = workflow.nodes.length >= 45 && workflow.nodes.length <= 55 ? target(workflow) : undefined
  if (!edit) continue
  const { id } = (await createWorkflow(context, n8n, { ...workflow, name: `Flowjig benchmark ${label}` })).stored
  try {
    const reading =
      (await cost(workflowGet, { id, view: 'outline' })) + (await cost(workflowGet, { id, nodes: [edit.node] }))
    const start = performance.now()
    const writing = await cost(workflowEdit, { id, edits: [edit] })
    rows.push({
      edit: reading + writing,
      json: 2 * countTokens(JSON.stringify(workflow)),
      ms: performance.now() - start,
    })
  } finally {
    await removeWorkflow(n8n, id)
  }
}
await runtime.close()
rmSync(home, { recursive: true })

const mean = (key: 'edit' | 'json' | 'ms') => Math.round(rows.reduce((sum, row) => sum + row[key], 0) / rows.length)
const percent = (share: number) => `${(100 * share).toFixed(1)}%`
console.log(`${rows.length} workflows of 45 to 55 nodes`)
console.log(
  `Outline, one node and the edit: ${mean('edit')} tokens. Reading and rewriting minified JSON: ${mean('json')}`,
)
console.log(
  `Share: ${percent(mean('edit') / mean('json'))}, at worst ${percent(Math.max(...rows.map(({ edit, json }) => edit / json)))}`,
)
console.log(`An edit takes ${mean('ms')} ms`)
