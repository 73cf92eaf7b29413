import { parse } from 'node:path'
import { FlowjigError } from '../core/errors.ts'
import type { Context } from '../core/operation.ts'
import { readText } from '../platform/files.ts'
import { checkMacro, savedWithCalled } from './check/check.ts'
import { checkSecrets } from './check/secrets.ts'
import { schemaOf, startsRuns } from './check/tools.ts'
import { type MacroFile, macroFiles } from './files.ts'
import { allSteps, inputSchemaOf, type Macro } from './format.ts'
import { grant, grantedAmong, revoke } from './grants.ts'
import { needsOf, outlineOf } from './outline.ts'
import { type Reading, readMacro } from './read.ts'
import { describeIssues, type Issue, isError, isFilePath } from './shapes.ts'

/** Each step's siblings that must end first: the links of a graph. */
const linksOf = (macro: Macro) =>
  [...needsOf(outlineOf(macro))].flatMap(([step, needs]) =>
    [...needs].map(({ id }) => ({ from: id, to: step.id, declared: step.depends_on?.includes(id) ?? false })),
  )

const toolsIn = (macros: Macro[]) => [
  ...new Set(macros.flatMap(({ steps }) => allSteps(steps).flatMap(({ tool }) => tool ?? []))),
]

function summaryOf({ id, macro, issues, modifiedAt }: MacroFile, context: Context) {
  return {
    id,
    name: macro?.name,
    description: macro?.description,
    version: macro?.version ?? 1,
    tags: macro?.tags ?? [],
    inputs: Object.keys(macro?.inputs ?? {}),
    steps: allSteps(macro?.steps ?? []).length,
    tools: toolsIn(macro ? [macro] : []),
    granted: macro !== undefined && grantedAmong(savedWithCalled(id, macro, context), context).includes(id),
    modifiedAt: new Date(modifiedAt).toISOString(),
    error: macro ? undefined : describeIssues(issues.slice(0, 1)),
  }
}

export function listMacros({ query = '', limit }: { query?: string; limit: number }, context: Context) {
  const words = query.toLowerCase().split(/\s+/)
  const matches = ({ id, macro }: MacroFile) => {
    const text = [id, macro?.name, macro?.description, macro?.tags].join(' ').toLowerCase()
    return words.every((word) => text.includes(word))
  }
  const found = context.use(macroFiles).all().filter(matches)
  return { total: found.length, macros: found.slice(0, limit).map((file) => summaryOf(file, context)) }
}

export function getMacro(id: string, version: number | undefined, context: Context) {
  const files = context.use(macroFiles)
  const file = files.get(id, version)
  const { macro, text, revision, path } = file
  return {
    ...summaryOf(file, context),
    macro,
    yaml: text,
    revision,
    path,
    inputSchema: macro && inputSchemaOf(macro),
    links: macro ? linksOf(macro) : [],
    earlierVersions: files.earlierVersions(id),
  }
}

/** From the value itself, YAML or JSON text, or a file. */
export const readSource = (source: unknown): Reading => readMacro(isFilePath(source) ? readText(source) : source)

export async function reviewOf(id: string, reading: Reading, context: Context) {
  const { macro } = reading
  const secrets = (macro ? checkSecrets(macro) : []).map((issue) => ({ ...issue, line: reading.lineOf(issue.path) }))
  const issues: Issue[] = [...(await checkMacro(id, reading, context)).issues, ...secrets]
  return { valid: !issues.some(isError), issues, links: macro ? linksOf(macro) : [] }
}

export async function validateMacro({ id, macro }: { id?: string; macro?: unknown }, context: Context) {
  const source = macro ?? (isFilePath(id) ? id : undefined)
  if (source === undefined && id) return reviewOf(id, context.use(macroFiles).get(id), context)
  const name = isFilePath(id) ? parse(id).name : (id ?? 'unsaved')
  return reviewOf(name, readSource(source), context)
}

/** Work in progress may be saved with its faults. What is no macro at all, or holds a secret, may not. */
export async function saveMacro(id: string, source: unknown, from: string | null | undefined, context: Context) {
  const content = isFilePath(source) ? readText(source) : source
  const { macro, issues } = readMacro(content)
  const refusals = macro ? checkSecrets(macro) : issues
  if (refusals.length > 0) {
    const reasons = describeIssues(refusals.map((issue) => ({ ...issue, severity: 'error' })))
    throw new FlowjigError('invalid', `The macro ${id} was not saved:\n${reasons}`)
  }
  const file = context.use(macroFiles).save(id, content as Macro | string, from)
  const { valid, issues: found } = await reviewOf(id, file, context)
  return { id, version: file.macro?.version ?? 1, revision: file.revision, path: file.path, valid, issues: found }
}

export function deleteMacro(id: string, hard: boolean, context: Context) {
  const files = context.use(macroFiles)
  files.remove(id, hard)
  revoke(id, context)
  const calls = ({ macro }: MacroFile) => allSteps(macro?.steps ?? []).some((step) => step.macro === id)
  return {
    id,
    hard,
    usedBy: files
      .all()
      .filter(calls)
      .map((file) => file.id),
  }
}

function grantable(id: string, context: Context) {
  const { macro, issues } = context.use(macroFiles).get(id)
  if (!macro) throw new FlowjigError('invalid', `The macro ${id} cannot be read:\n${describeIssues(issues)}`)
  return savedWithCalled(id, macro, context)
}

export const grantQuestion = (id: string, context: Context): string =>
  `Let every runner run the macro ${id} with an editor's rights? It calls ${toolsIn(Object.values(grantable(id, context))).join(', ')}.`

export function setGrant(id: string, granted: boolean, context: Context) {
  if (granted) grant(id, grantable(id, context), context)
  else revoke(id, context)
  return { id, granted }
}

export async function describeTool(name: string, context: Context) {
  const operation = startsRuns(name) ? undefined : await context.find(name)
  if (!operation) throw new FlowjigError('not-found', `There is no tool ${name} that a step can call.`)
  const { description, effect, tool } = operation
  return { name, description, effect, inputSchema: schemaOf(operation), outputSchema: tool?.outputSchema }
}
