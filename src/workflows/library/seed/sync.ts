import { parse, resolve } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import pLimit from 'p-limit'
import { FlowjigError, GuardError } from '../../../core/errors.ts'
import type { Context } from '../../../core/operation.ts'
import { readText } from '../../../platform/files.ts'
import { checkJsonSize } from '../../../platform/limits.ts'
import type { Catalog } from '../../catalog/catalog.ts'
import { loadCatalog } from '../../catalog/load.ts'
import { connect } from '../../n8n/connect.ts'
import { stateOf } from '../../n8n/describe.ts'
import { jsonIn } from '../../n8n/json.ts'
import type { StoredWorkflow } from '../../n8n/stored.ts'
import { sync } from '../../n8n/sync.ts'
import { filesAt } from '../../rules/commands/targets.ts'
import { copyName } from '../../trial/entry.ts'
import { type Facts, keep } from '../entries.ts'
import { librarySettings } from '../settings.ts'
import type { Reason, Seeded } from '../shapes.ts'
import { markSeen, requireLibrary, wasSeen } from '../store.ts'
import { textIndex } from '../text-index.ts'
import { screen } from './screen.ts'
import { TemplateService } from './templates.ts'

const usualTemplates = 200
const requestsAtOnce = 4
const progressStep = 50

class Intake {
  readonly counts: Seeded = { read: 0, added: 0, known: 0, leftOut: {} }
  total = 0
  readonly #context: Context
  readonly #catalog: Catalog

  constructor(context: Context, catalog: Catalog) {
    this.#context = context
    this.#catalog = catalog
  }

  count(outcome: Reason | 'added' | 'known'): void {
    const { counts } = this
    if (outcome === 'added' || outcome === 'known') counts[outcome]++
    else counts.leftOut[outcome] = (counts.leftOut[outcome] ?? 0) + 1
    if (++counts.read % progressStep === 0) this.#context.progress(`Read ${counts.read} of ${this.total}…`)
  }

  async take(given: unknown, name: string, facts: Facts): Promise<void> {
    await setImmediate(undefined, { signal: this.#context.signal })
    const workflow = await screen(this.#context, this.#catalog, given, name)
    if (typeof workflow === 'string') return this.count(workflow)
    // The names of other people's credentials mean nothing here.
    const nodes = workflow.nodes.map((node) =>
      facts.sourceKind === 'n8n' ? node : { ...node, credentials: undefined },
    )
    this.count(keep(this.#context, this.#catalog, { ...workflow, nodes }, facts).added ? 'added' : 'known')
  }
}

async function fromTemplates(context: Context, max = usualTemplates): Promise<Seeded> {
  const service = new TemplateService(context.use(librarySettings).templatesUrl, context.signal)
  const intake = new Intake(context, await loadCatalog(context))
  const inTurn = pLimit(requestsAtOnce)
  for await (const { templates, total } of service.pages(max)) {
    intake.total = total
    let failure: unknown
    await inTurn.map(templates, async ({ id, name, description }) => {
      const origin = service.addressOf(id)
      if (failure) return
      if (wasSeen(context, origin)) return intake.count('known')
      try {
        const workflow = await service.workflow(id)
        if (!workflow) return intake.count('unavailable')
        const facts: Facts = { sourceKind: 'n8n-template', origin, description: description ?? undefined }
        await intake.take({ ...workflow, name }, name, facts)
        markSeen(context, origin)
      } catch (error) {
        failure = error
      }
    })
    if (failure) throw failure
  }
  return intake.counts
}

/** `n8n export:workflow --all` writes one list of all workflows, and n8n's API puts that under `data`. */
function workflowsIn(file: string): unknown[] {
  try {
    const text = readText(file)
    checkJsonSize(text, file)
    const json = Object(jsonIn(text))
    const list = json.data ?? json
    return Array.isArray(list) && list.length > 1 ? list.map(Object) : [file]
  } catch {
    return [file]
  }
}

async function fromFolder(context: Context, folder: string, max = Number.POSITIVE_INFINITY): Promise<Seeded> {
  const files = filesAt(resolve(folder))
  if (!files) throw new FlowjigError('not-found', `There is no folder ${folder}.`)
  const intake = new Intake(context, await loadCatalog(context))
  intake.total = Math.min(files.length, max)
  for (const file of files) {
    if (intake.counts.read === max) break
    const workflows = workflowsIn(file).slice(0, max - intake.counts.read)
    intake.total = Math.min(intake.total + workflows.length - 1, max)
    for (const [at, each] of workflows.entries()) {
      const origin = each === file ? file : `${file}#${Object(each).id ?? at}`
      await intake.take(each, parse(file).name.replace(/[-_]+/g, ' '), { sourceKind: 'folder', origin })
    }
  }
  return intake.counts
}

async function fromN8n(context: Context, { max, local }: { max?: number; local?: boolean }): Promise<Seeded> {
  const n8n = await connect(context, { local })
  const intake = new Intake(context, (await sync(context, n8n)).catalog)
  const all = await n8n.list<StoredWorkflow>('/workflows', { excludePinnedData: true })
  const own = all.filter(({ name, isArchived }) => !isArchived && name !== copyName).slice(0, max)
  intake.total = own.length
  for (const each of own) {
    await intake.take(each, each.name, { sourceKind: 'n8n', origin: stateOf(n8n, each).url, workflowId: each.id })
  }
  return intake.counts
}

export async function syncLibrary(
  context: Context,
  input: { max?: number; from?: string; n8n?: boolean; local?: boolean },
) {
  requireLibrary(context)
  const { max, from, n8n, local } = input
  if (from && (n8n || local)) throw new GuardError('Read a folder or your n8n, not both at once.')
  const counts = await (from
    ? fromFolder(context, from, max)
    : n8n || local
      ? fromN8n(context, input)
      : fromTemplates(context, max))
  // Indexed now, so that the next prompt does not wait for it.
  textIndex(context)
  return counts
}
