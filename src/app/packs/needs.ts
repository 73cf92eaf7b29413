import type { Operation } from '../../core/operation.ts'
import type { Scope } from '../../core/services.ts'
import { isRecord } from '../../core/values.ts'
import { fullName } from '../../gateway/names.ts'
import { upstreams } from '../../gateway/service.ts'
import { allSteps, type Step } from '../../macros/format.ts'
import { readString } from '../../macros/values/syntax.ts'
import { textOf } from '../../skills/parse.ts'
import { loadCatalog } from '../../workflows/catalog/load.ts'
import type { NodeType } from '../../workflows/catalog/node-type.ts'
import { isHttpRequest } from '../../workflows/trial/http.ts'
import { isPure, isTimedWait, isTrigger } from '../../workflows/trial/pure.ts'
import type { WorkflowNode } from '../../workflows/workflow.ts'
import { createRuntime } from '../app.ts'
import type { Pack } from './pack.ts'
import type { Review } from './shapes.ts'

type Action = Pick<Review['actions'][number], 'what' | 'effect'>
type Credential = Pick<Review['credentials'][number], 'name' | 'kind'>

/** One entry for each distinct thing, with all that use it. */
class Uses<Thing extends object> {
  readonly #all = new Map<string, { thing: Thing; by: Set<string> }>()

  add(thing: Thing | undefined, user: string): void {
    if (!thing) return
    const key = JSON.stringify(thing)
    this.#all.set(key, { thing, by: (this.#all.get(key)?.by ?? new Set<string>()).add(user) })
  }

  list(): (Thing & { by: string[] })[] {
    return [...this.#all.values()].map(({ thing, by }) => ({ ...thing, by: [...by] }))
  }
}

/** The tools that can be judged without starting an upstream: Flowjig's own, and those in the kept lists. */
async function knownTools(scope: Scope) {
  const { active } = await scope.use(upstreams)
  const proxied = active
    .flatMap((upstream) => upstream.tools())
    .flatMap((tool) =>
      [tool.name, fullName(tool.origin?.upstream ?? '', tool.origin?.tool ?? '')].map((name) => [name, tool] as const),
    )
  const tools = new Map<string, Operation>([...proxied.toReversed(), ...createRuntime().operations])
  return { tools, configured: new Set(active.map(({ name }) => name)) }
}

/** The tool that a step calls in the end, where that is written out. */
function toolOf({ tool = '', args }: Step, tools: Map<string, Operation>): string {
  const named = tools.get(tool)?.standsFor && isRecord(args) ? args.name : undefined
  return typeof named === 'string' && !readString(named) ? named : tool
}

function actionOf(node: WorkflowNode, known: NodeType | undefined): Action | undefined {
  if (isPure(node, known) || isTimedWait(node) || node.type === 'n8n-nodes-base.stickyNote') return undefined
  const value = (name: string) => textOf(known?.view(node.parameters).value(name) ?? node.parameters?.[name])
  const label = [known?.description.displayName ?? node.type, value('resource'), value('operation')]
  const what = label.filter(Boolean).join(' ')
  if (known && isTrigger(node, known)) return { what, effect: 'trigger' }
  if (isHttpRequest(node) || node.type === 'n8n-nodes-base.httpRequestTool') {
    const reads = /^(GET|HEAD)$/.test(value('method'))
    return { what: `${value('method')} ${value('url').replace(/^=/, '')}`, effect: reads ? 'read' : 'write' }
  }
  const operation = known ? value('operation') : ''
  if (/^(get|search|list|read|download|lookup|select|find)(?![a-z])(?!.*(And|Or)[A-Z])/.test(operation)) {
    return { what, effect: 'read' }
  }
  if (/^(delete|remove|clear|drop|execute)/.test(operation)) return { what, effect: 'destructive' }
  return { what, effect: /^\w+$/.test(operation) ? 'write' : 'unknown' }
}

const isProgram = (path: string) => /\/scripts\/|\.(sh|bash|zsh|ps1|bat|cmd|exe|py|rb|pl|php|[cm]?[jt]s)$/i.test(path)

/** What a pack needs and can do, from its files and not from its maker's word. It starts no upstream. */
export async function needsOf(
  pack: Pack,
  scope: Scope,
): Promise<Pick<Review, 'upstreams' | 'credentials' | 'actions'>> {
  const { tools, configured } = await knownTools(scope)
  const declared = new Map(Object.entries(pack.manifest.upstreams))
  const needed = new Set(declared.keys())
  const own = new Set(pack.macros.map(({ name }) => name))
  const actions = new Uses<Action>()
  const credentials = new Uses<Credential>()

  for (const { name, macro } of pack.macros) {
    const user = `macro ${name}`
    for (const step of allSteps(macro.steps)) {
      if (step.macro && !own.has(step.macro)) {
        actions.add({ what: `The macro ${step.macro}, which is not in this pack`, effect: 'unknown' }, user)
      }
      if (!step.tool) continue
      const called = toolOf(step, tools)
      const tool = tools.get(called)
      const upstream = tool ? tool.origin?.upstream : /^(.+?)__/.exec(called)?.[1]
      if (upstream) needed.add(upstream)
      const what = tool?.standsFor ? 'Any tool of any upstream' : called
      actions.add({ what, effect: tool?.effect ?? 'unknown' }, user)
    }
    for (const [input, { writeOnly }] of Object.entries(macro.inputs ?? {})) {
      if (writeOnly) credentials.add({ name: input, kind: 'input' }, user)
    }
  }
  for (const [upstream, entry] of declared) {
    for (const name of entry.credentials ?? []) credentials.add({ name, kind: 'upstream' }, upstream)
  }
  for (const { name, workflow } of pack.drafts) {
    const catalog = await loadCatalog(scope)
    for (const node of workflow.nodes.filter(({ disabled }) => !disabled)) {
      const known = catalog.node(node.type, node.typeVersion)
      actions.add(actionOf(node, known), `draft ${name}`)
      const required = known?.credentials(node.parameters ?? {}).filter((slot) => slot.required) ?? []
      for (const type of new Set([...Object.keys(node.credentials ?? {}), ...required.map((slot) => slot.name)])) {
        const named = node.credentials?.[type]?.name
        const label = `${catalog.credentialTypes.get(type)?.displayName ?? type}${named ? ` named "${named}"` : ''}`
        credentials.add({ name: label, kind: 'n8n' }, `draft ${name}`)
      }
    }
  }
  for (const { name, skill, files } of pack.skills) {
    const allowed = textOf(skill.fields['allowed-tools'])
    const offers = [
      ...files
        .filter((path) => isProgram(path) || pack.contents.get(path)?.executable)
        .map((path) => `The script ${path}`),
      ...(allowed ? [`Asks its host for ${allowed}`] : []),
    ]
    for (const what of offers) actions.add({ what, effect: 'unknown' }, `skill ${name}`)
  }
  return {
    upstreams: [...needed].map((name) => ({
      name,
      configured: configured.has(name),
      about: declared.get(name)?.about,
    })),
    credentials: credentials.list(),
    actions: actions.list(),
  }
}
