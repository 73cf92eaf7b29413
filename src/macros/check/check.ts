import type { Context } from '../../core/operation.ts'
import { service } from '../../core/services.ts'
import type { Macros } from '../engine/run.ts'
import { macroFiles } from '../files.ts'
import { allSteps, type Macro } from '../format.ts'
import type { Reading } from '../read.ts'
import { isDistributed } from '../settings.ts'
import { describeIssue, type Issue, isError } from '../shapes.ts'
import { jinja } from '../values/jinja.ts'
import { checkStructure } from './structure.ts'
import { checkTools } from './tools.ts'

const structureIssues = service(() => new WeakMap<Macro, Issue[]>())

/** A macro with every macro that it calls, and those that they call. */
export function withCalled(id: string, find: (id: string) => Macro | undefined): Macros {
  const found = new Map([[id, find(id)]])
  for (const macro of found.values()) {
    for (const { macro: name } of allSteps(macro?.steps ?? []))
      if (name && !found.has(name)) found.set(name, find(name))
  }
  return Object.fromEntries([...found].filter(([, macro]) => macro)) as Macros
}

export const savedWithCalled = (id: string, macro: Macro, context: Context): Macros =>
  withCalled(id, (name) => (name === id ? macro : context.use(macroFiles).find(name)?.macro))

/** Macros that call each other under no condition, and so could only end at the recursion limit. */
function endlessCalls(
  id: string,
  macros: Macros,
  trail: string[] = [],
  clear = new Set<string>(),
): string[] | undefined {
  if (trail.includes(id)) return [...trail, id]
  if (clear.has(id)) return undefined
  for (const { macro } of macros[id]?.steps ?? []) {
    const cycle = macro && endlessCalls(macro, macros, [...trail, id], clear)
    if (cycle) return cycle
  }
  clear.add(id)
}

async function checkOne(macro: Macro, macros: Macros, context: Context): Promise<Issue[]> {
  const known = context.use(structureIssues)
  const issues = known.get(macro) ?? checkStructure(macro, context.use(jinja))
  known.set(macro, issues)
  return [...issues, ...(await checkTools(macro, macros, context, isDistributed(context)))]
}

/** All that can be found before the first call, in a macro and in those that it calls. */
export async function checkMacro(
  id: string,
  reading: Reading,
  context: Context,
): Promise<{ issues: Issue[]; macros: Macros }> {
  if (!reading.macro) return { issues: reading.issues, macros: {} }
  const macros = savedWithCalled(id, reading.macro, context)
  const issues: Issue[] = []
  for (const [name, macro] of Object.entries(macros)) {
    for (const issue of await checkOne(macro, macros, context)) {
      if (name === id) issues.push({ ...issue, line: reading.lineOf(issue.path) })
      else if (isError(issue))
        issues.push({ severity: 'error', message: `In the macro ${name}: ${describeIssue(issue)}` })
    }
  }
  const cycle = endlessCalls(id, macros)
  if (cycle)
    issues.push({ severity: 'error', message: `These macros call each other in a cycle: ${cycle.join(' → ')}.` })
  return { issues, macros }
}
