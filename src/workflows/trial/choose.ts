import { FlowjigError, GuardError } from '../../core/errors.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { webhookType } from '../n8n/webhooks.ts'
import { didYouMean } from '../rules/suggest.ts'
import { linksOf, type Workflow, type WorkflowNode } from '../workflow.ts'
import { isTrigger } from './pure.ts'

/** The trigger of that name, or else the likeliest: a webhook before others, and one started by hand last. */
export function chooseTrigger({ nodes, connections }: Workflow, catalog: Catalog, name?: string): WorkflowNode {
  const triggers = nodes.filter((node) => isTrigger(node, catalog.node(node.type, node.typeVersion)))
  const linked = new Set(linksOf(connections).flatMap(({ from, type }) => (type === 'main' ? [from] : [])))
  const rank = ({ name, type, disabled }: WorkflowNode) =>
    (linked.has(name) ? 0 : 8) +
    (disabled ? 4 : 0) +
    (/\.(manual|error)Trigger$/.test(type) ? 2 : type === webhookType ? 0 : 1)
  const chosen = triggers
    .filter((node) => name === undefined || node.name === name)
    .sort((a, b) => rank(a) - rank(b))[0]
  if (chosen) return chosen
  if (triggers.length === 0) throw new FlowjigError('invalid', 'The workflow has no trigger to start a trial from.')
  throw new GuardError(`"${name}" is not a trigger. The triggers are: ${triggers.map((node) => node.name).join(', ')}.`)
}

/** A tool or a memory acts by itself, so letting its agent run does not let it run. */
const namedOnly = ['ai_tool', 'ai_memory']

/** The named nodes with the sub-nodes that they cannot run without, such as an agent's model. */
export function chooseReal({ nodes, connections }: Workflow, catalog: Catalog, named: string[] = []): WorkflowNode[] {
  const names = nodes.map(({ name }) => name)
  const unknown = named.find((name) => !names.includes(name))
  if (unknown !== undefined)
    throw new GuardError(`There is no node "${unknown}" to run for real.${didYouMean(unknown, names)}`)
  const attachments = linksOf(connections).filter(({ type }) => type !== 'main' && !namedOnly.includes(type))
  const real = new Set(named)
  for (const name of real) for (const { from, to } of attachments) if (to === name) real.add(from)
  const chosen = nodes.filter(({ name }) => real.has(name))
  const trigger = chosen.find((node) => isTrigger(node, catalog.node(node.type, node.typeVersion)))
  if (trigger)
    throw new GuardError(`"${trigger.name}" is a trigger, which cannot run for real in a trial. Give an input.`)
  return chosen
}
