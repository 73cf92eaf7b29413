import type { Context, Operation } from '../core/operation.ts'
import { rawTool } from '../core/tool.ts'
import { savedWithCalled } from './check/check.ts'
import { toolsIn } from './check/tools.ts'
import { type MacroFile, macroFiles } from './files.ts'
import { inputSchemaOf } from './format.ts'
import { grantedAmong } from './grants.ts'
import { toolPrefix } from './names.ts'
import { contentOf, wentWrong } from './reply.ts'
import { forbiddenTool, startRun } from './runs/start.ts'

/** A macro as a tool. It reads only, or may destroy, as its steps do. */
async function toolFor({ id, macro }: MacroFile, context: Context): Promise<Operation> {
  const macros = macro ? Object.values(savedWithCalled(id, macro, context)) : []
  const tools = await toolsIn(macros, context)
  const effects = [...tools.values()].map((tool) => (typeof tool === 'string' ? 'destructive' : tool.effect))
  const reads = effects.every((effect) => effect === 'read')
  const listing = {
    name: toolPrefix + id,
    description: macro?.description ?? macro?.name ?? `Runs the macro ${id}.`,
    inputSchema: inputSchemaOf(macro ?? { steps: [] }),
    annotations: reads ? { readOnlyHint: true } : { destructiveHint: effects.includes('destructive') },
  }
  return rawTool(listing, {
    async handler(input, context) {
      const reply = await startRun({ id, input, wait: true }, context)
      // A model has no more use for the id of a run that went well, and pays for each token of it.
      const { text, media } = contentOf(reply.status === 'success' ? { ...reply, runId: undefined } : reply)
      return { content: [{ type: 'text', text }, ...media], ...(wentWrong(reply) && { isError: true }) }
    },
  })
}

export async function findTool(id: string, context: Context): Promise<Operation | undefined> {
  const file = context.use(macroFiles).find(id)
  return file && toolFor(file, context)
}

/** Without the macros that cannot be read, or that this caller could not run. */
export async function listTools(context: Context): Promise<Operation[]> {
  const files = context.use(macroFiles)
  const tools = files.all().map(async (file) => {
    if (!file.macro) return []
    const macros = savedWithCalled(file.id, file.macro, context)
    const granted = context.caller.role === 'admin' ? [] : grantedAmong(macros, context)
    return (await forbiddenTool(file.id, macros, granted, context)) ? [] : toolFor(file, context)
  })
  return (await Promise.all(tools)).flat()
}
