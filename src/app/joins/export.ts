import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { checkMacro } from '../../macros/check/check.ts'
import { readInputs } from '../../macros/engine/opening.ts'
import { macroFiles } from '../../macros/files.ts'
import { allSteps, inputSchemaOf, type Macro, type Step } from '../../macros/format.ts'
import { expressionsOf } from '../../macros/outline.ts'
import { describeIssues, isError } from '../../macros/shapes.ts'
import { isSecretKey } from '../../platform/secrets.ts'
import { layOut } from '../../workflows/draft/layout.ts'
import { connectionsOf, type WorkflowNode } from '../../workflows/workflow.ts'
import { NotCarried } from './javascript.ts'
import { type CallNode, callNodeFor } from './mcp-node.ts'
import { NodeWriter, notCarried } from './nodes.ts'

interface Request {
  id: string
  schedule?: string
  input?: Record<string, unknown>
}

function refuseSecrets(step: Step, { inputs = {} }: Macro): void {
  for (const [root, name = ''] of Object.values(expressionsOf(step)).flatMap((each) =>
    each.flatMap(({ reads }) => reads),
  )) {
    if (root !== 'inputs' || !(inputs[name]?.writeOnly || isSecretKey(String(name)))) continue
    throw new NotCarried(`it reads the secret input ${name}, which would stand in the workflow`)
  }
}

/** On a schedule nobody is there to give an input. Started by hand, one can be filled in later. */
function inputsOf({ id, schedule, input = {} }: Request, macro: Macro, notes: Set<string>): Record<string, unknown> {
  const absent = schedule ? [] : (inputSchemaOf(macro).required ?? []).filter((name) => !(name in input))
  if (absent.length > 0) notes.add(`Fill in ${absent.join(', ')} in the node "The inputs", or export with --input.`)
  const inputs = Object.fromEntries(Object.entries(macro.inputs ?? {}).filter(([name]) => !absent.includes(name)))
  return { ...readInputs(id, { ...macro, inputs }, input), ...Object.fromEntries(absent.map((name) => [name, null])) }
}

const triggerFor = (schedule?: string): CallNode =>
  schedule
    ? {
        type: 'n8n-nodes-base.scheduleTrigger',
        typeVersion: 1.2,
        parameters: { rule: { interval: [{ field: 'cronExpression', expression: schedule }] } },
      }
    : { type: 'n8n-nodes-base.manualTrigger', typeVersion: 1, parameters: {} }

export async function exportMacro(request: Request, context: Context) {
  const { id, schedule } = request
  const { issues, macros } = await checkMacro(id, context.use(macroFiles).get(id), context)
  if (issues.some(isError))
    throw new FlowjigError('invalid', `The macro ${id} cannot run:\n${describeIssues(issues.filter(isError))}`)
  const macro = macros[id] as Macro
  const notes = new Set<string>()
  const calls = new Map<Step, CallNode>()
  for (const step of allSteps(macro.steps)) {
    try {
      refuseSecrets(step, macro)
      if (step.tool) calls.set(step, await callNodeFor(step, notes, context))
    } catch (error) {
      throw notCarried(step.id, error)
    }
  }

  const writer = new NodeWriter(macro, calls)
  const script = writer.scriptIn([])
  const started = writer.add(schedule ? 'On schedule' : 'By hand', triggerFor(schedule), [])
  const ends = writer.block(
    macro.steps,
    writer.set('The inputs', script.value(inputsOf(request, macro, notes), true), started),
  )
  try {
    writer.set('The outputs', script.value(macro.outputs ?? {}), ends)
  } catch (error) {
    throw notCarried('"outputs"', error)
  }
  const nodes = writer.nodes as WorkflowNode[]
  layOut(nodes, writer.links)
  for (const note of notes) context.progress(note)
  const workflow = {
    name: macro.name ?? id,
    nodes,
    connections: connectionsOf(writer.links),
    settings: { executionOrder: 'v1' },
  }
  return { workflow, notes: [...notes] }
}
