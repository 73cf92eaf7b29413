import { existsSync } from 'node:fs'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { requireWorkflow } from '../draft/read.ts'
import type { N8n } from '../n8n/client.ts'
import { connect } from '../n8n/connect.ts'
import { bindCredentials } from '../n8n/credentials.ts'
import { startOf } from '../n8n/diagnose.ts'
import { sampleOf } from '../n8n/sample.ts'
import type { Execution } from '../n8n/stored.ts'
import { sync } from '../n8n/sync.ts'
import type { Issue } from '../rules/issue.ts'
import type { Workflow } from '../workflow.ts'
import { chooseReal, chooseTrigger } from './choose.ts'
import { buildCopy } from './copy.ts'
import { triggerInput } from './entry.ts'
import { type Observed, observe } from './observe.ts'
import { outputsOf } from './outputs.ts'
import { evaluable } from './parameters.ts'
import { turnsOf } from './replies.ts'
import { runCopy } from './run.ts'

interface Source {
  workflow?: string | Record<string, unknown>
  id?: string
  execution?: string
  local?: boolean
}

export interface Sample {
  input?: unknown
  outputs?: Record<string, unknown>
  trigger?: string
  real?: string[]
  timeout?: number
}

/** A workflow that is ready to be tried, and where. */
export interface Subject {
  n8n: N8n
  catalog: Catalog
  workflow: Workflow
  past?: Execution
}

const usualSeconds = 30

/** n8n takes 16 MB in a request by default, and a copy holds its samples as escaped text. */
const largestSample = 4_000_000

/** As `validate` does, the command takes an id where a file would stand. */
const isId = (given: unknown): given is string =>
  typeof given === 'string' && /^[A-Za-z0-9]{16}$/.test(given) && !existsSync(given)

export async function subjectOf(context: Context, source: Source): Promise<Subject> {
  if (source.workflow && source.id) throw new GuardError('Give a workflow or an id, not both.')
  if (!source.workflow && !source.id && !source.execution) {
    throw new GuardError("Give a workflow to try, a deployed one's id, or an execution to replay.")
  }
  const n8n = await connect(context, source)
  const { catalog } = await sync(context, n8n)
  const past = source.execution ? await n8n.execution(source.execution) : undefined
  if (past && !startOf(past)) throw new FlowjigError('not-found', `n8n holds no data of execution ${past.id}.`)
  const id = isId(source.workflow) ? source.workflow : (source.id ?? past?.workflowId)
  if (!source.workflow || source.workflow === id) return { n8n, catalog, past, workflow: await n8n.workflow(id ?? '') }
  const workflow = await requireWorkflow(context, source.workflow)
  // The order that deploying would give it.
  return { n8n, catalog, past, workflow: { ...workflow, settings: { executionOrder: 'v1', ...workflow.settings } } }
}

/** What checking holds against the workflow. A stand-in would hide the mistakes in the node that it replaces. */
export async function errorsIn(context: Context, { workflow }: Subject): Promise<Issue[]> {
  const { check } = await (await import('../rules/checker.ts')).loadChecker(context)
  return check(workflow).filter(({ severity }) => severity === 'error')
}

async function realNodes({ n8n, catalog, workflow }: Subject, named?: string[]) {
  const bound = await bindCredentials(n8n, catalog, { ...workflow, nodes: chooseReal(workflow, catalog, named) })
  const [needed] = bound.credentialsNeeded
  if (needed && !bound.unlisted)
    throw new FlowjigError('invalid', `To run for real it needs ${needed.service}. ${needed.description}`)
  return bound.workflow.nodes
}

export async function realQuestion(subject: Subject, named: string[]): Promise<string> {
  const lines = (await realNodes(subject, named)).map(({ name, type, parameters, credentials = {} }) => {
    const keys = Object.values(credentials).map((each) => ` with the credential "${each.name}"`)
    return `- "${name}" (${subject.catalog.shortName(type)})${keys.join('')}: ${JSON.stringify(sampleOf(evaluable(parameters), 2000))}`
  })
  return `Let these nodes run for real in a trial on ${subject.n8n.baseUrl}?\n${lines.join('\n')}`
}

export async function tryOut(context: Context, subject: Subject, sample: Sample): Promise<Observed> {
  const { n8n, catalog, past } = subject
  if (JSON.stringify([sample.input, sample.outputs]).length > largestSample) {
    throw new FlowjigError(
      'limit',
      `A trial's input and outputs may come to ${largestSample / 1e6} MB. Use a smaller sample.`,
    )
  }
  const nodes = subject.workflow.nodes.map((node) => ({
    ...node,
    parameters: node.parameters ?? {},
    position: node.position ?? [0, 0],
  }))
  const workflow = { ...subject.workflow, nodes }
  const trigger = chooseTrigger(workflow, catalog, sample.trigger ?? (past && startOf(past)?.[0]))
  const outputs = outputsOf(workflow, sample.outputs, past)
  if (sample.input !== undefined)
    outputs.byNode.set(trigger.name, turnsOf('input', triggerInput(trigger, sample.input)))

  const seconds = sample.timeout ?? usualSeconds
  const copy = buildCopy(workflow, catalog, {
    trigger,
    outputs,
    seconds,
    real: await realNodes({ ...subject, workflow }, sample.real),
  })
  // A webhook that answers at once may answer from the request's body.
  const body = Object(Object(outputs.byNode.get(trigger.name)?.[0]?.$body).body)
  return observe(copy, outputs, await runCopy(context, n8n, copy, body, seconds), seconds)
}
