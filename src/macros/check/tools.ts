import { z } from 'zod'
import { messageOf } from '../../core/errors.ts'
import type { Context, Operation } from '../../core/operation.ts'
import { isRecord } from '../../core/values.ts'
import { inputSchemaOf, type Macro } from '../format.ts'
import { perObject } from '../memo.ts'
import { toolPrefix } from '../names.ts'
import { expressionsOf, outlineOf, type Placed } from '../outline.ts'
import type { Issue } from '../shapes.ts'
import { expressionsIn, isLiteral, writeReference } from '../values/syntax.ts'
import { issueAt } from './structure.ts'

interface ObjectSchema {
  properties?: Record<string, unknown>
  required?: string[]
  additionalProperties?: unknown
}

/** These would start runs that the recursion limit and the journal know nothing of. */
export const startsRuns = (tool: string): boolean =>
  tool.startsWith(toolPrefix) || ['macro_run', 'run_resume', 'worker'].includes(tool)

export const schemaOf = perObject(
  (operation: Operation): Record<string, unknown> =>
    operation.tool?.inputSchema ?? z.toJSONSchema(operation.input, { io: 'input', unrepresentable: 'any' }),
)

function checkArguments(
  placed: Placed,
  { properties, required = [] }: ObjectSchema,
  unknown: Issue['severity'],
): Issue[] {
  const { args = {}, tool, macro } = placed.step
  if (!isRecord(args) || isLiteral(args)) return []
  const absent = required.filter((name) => !(name in args))
  const strange = Object.keys(args).filter((name) => properties && !Object.hasOwn(properties, name))
  const known = Object.keys(properties ?? {}).join(', ') || 'nothing'
  return [
    ...absent.map((name) => issueAt(placed, `${tool ?? macro} needs the argument ${name}.`)),
    ...strange.map((name) => issueAt(placed, `${tool ?? macro} has no argument ${name}; it takes ${known}.`, unknown)),
  ]
}

/** The tools that these macros' steps name, or why one is not there. */
export async function toolsIn(macros: Macro[], context: Context): Promise<Map<string, Operation | string>> {
  const steps = macros.flatMap((macro) => [...outlineOf(macro).values()])
  const names = new Set(steps.flatMap(({ step }) => step.tool ?? []))
  const found = [...names].map(async (name): Promise<[string, Operation | string]> => {
    if (startsRuns(name)) return [name, `${name} cannot be a step. To run another macro, use "macro: <id>".`]
    const unknown = `There is no tool ${name}. An upstream's tools are named <upstream>__<tool>.`
    return [name, (await context.find(name).catch(messageOf)) ?? unknown]
  })
  return new Map(await Promise.all(found))
}

/** What is wrong with a macro's use of the tools and macros that there are now. One that runs `elsewhere` may use others. */
export async function checkTools(
  macro: Macro,
  macros: Record<string, Macro>,
  context: Context,
  elsewhere = false,
): Promise<Issue[]> {
  const steps = [...outlineOf(macro).values()]
  const tools = await toolsIn([macro], context)
  const outputs = new Map<string, string[]>()
  const issues = steps.flatMap((placed) => {
    const { step } = placed
    if (step.macro) {
      const called = Object.hasOwn(macros, step.macro) ? macros[step.macro] : undefined
      if (!called) return issueAt(placed, `There is no macro ${step.macro} that can be read.`)
      outputs.set(step.id, Object.keys(called.outputs ?? {}))
      return checkArguments(placed, inputSchemaOf(called), 'error')
    }
    const tool = tools.get(step.tool ?? '')
    if (typeof tool !== 'object')
      return tool && (!elsewhere || startsRuns(step.tool ?? '')) ? issueAt(placed, tool) : []
    const { properties, additionalProperties }: ObjectSchema = tool.tool?.outputSchema ?? {}
    if (properties && additionalProperties === false) outputs.set(step.id, Object.keys(properties))
    return checkArguments(placed, schemaOf(tool), 'warning')
  })

  const readers = steps.map((placed) => ({ placed, expressions: Object.values(expressionsOf(placed.step)).flat() }))
  for (const { placed, expressions } of [
    ...readers,
    { placed: undefined, expressions: expressionsIn(macro.outputs) },
  ]) {
    // Jinja may ask whether a value is there.
    for (const path of expressions.flatMap((expression) => ('source' in expression ? [] : expression.reads))) {
      const [root, id, part, key] = path
      const known = root === 'steps' && part === 'outputs' && key !== undefined && outputs.get(String(id))
      if (!known || known.includes(String(key))) continue
      const message = `${writeReference(path)}: the outputs of ${id} are ${known.join(', ') || 'none'}.`
      issues.push(placed ? issueAt(placed, message) : { severity: 'error', path: ['outputs'], message })
    }
  }
  return issues
}
