import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import { type Context, present } from '../../core/operation.ts'
import { textOf } from '../../core/tool.ts'
import { isRecord } from '../../core/values.ts'
import { parseJson, readText } from '../../platform/files.ts'
import { macroFiles } from '../files.ts'
import { namesIn } from '../folder.ts'
import { reviewOf, saveMacro } from '../library.ts'
import { findRecording, openRecording } from '../record/recordings.ts'
import { describeIssue } from '../shapes.ts'
import { convertSkill, macroIdFor } from './convert.ts'
import { sessionSchema, skillSchema } from './skill.ts'

const readJson = (path: string) => parseJson(readText(path), path)

function parsed<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const { data, error } = schema.safeParse(value)
  if (error) throw new FlowjigError('invalid', `It is no SkillFlow ${what}:\n${z.prettifyError(error)}`)
  return data
}

/** In a skill's folder, the version that meta.json names is the current one, whatever else is there. */
function currentVersion(folder: string): string {
  const { version } = parsed(z.object({ version: z.int() }), readJson(join(folder, 'meta.json')), 'meta.json')
  return join(folder, `v${String(version).padStart(4, '0')}.json`)
}

/** The files of skills and sessions, and the folders of skills. */
function sourcesIn(path: string): string[] {
  if (!statSync(path).isDirectory() || existsSync(join(path, 'meta.json'))) return [path]
  const parts = ['skills', 'sessions'].map((name) => join(path, name)).filter(existsSync)
  return (parts.length > 0 ? parts : [path]).flatMap((folder) =>
    namesIn(folder)
      .map((name) => join(folder, name))
      .filter((each) => /\.json$/i.test(each) || existsSync(join(each, 'meta.json'))),
  )
}

/** SkillFlow writes UTC with no offset, which JavaScript would read as local time. */
const timeOf = (text: string) => Date.parse(/(?:Z|[+-]\d\d:?\d\d)$/i.test(text) ? text : `${text}Z`) || Date.now()

async function importSession(value: unknown, context: Context): Promise<string> {
  const { id, metadata, client_id, started_at, ended_at, logs } = parsed(sessionSchema, value, 'session')
  if (findRecording(id, context)) return id
  const times = { startedAt: timeOf(started_at), endedAt: timeOf(ended_at ?? started_at) }
  const add = openRecording({ id, name: metadata?.name ?? id, actor: client_id, ...times }, context)
  for (const { server, tool: name, args, result_summary, error, duration_ms, status } of logs) {
    const tool = `${server}__${name}`
    const result = { ...result_summary, structuredContent: result_summary?.structuredContent ?? undefined }
    const failure = status === 'success' ? (result_summary?.isError ? textOf(result) : undefined) : (error ?? status)
    const readOnly = (await context.find(tool).catch(() => undefined))?.effect === 'read'
    add({ tool, args, result, error: failure, readOnly, ms: Math.round(duration_ms) })
  }
  return id
}

async function importSkill(value: unknown, replace: boolean, context: Context) {
  const skill = parsed(skillSchema, value, 'skill')
  const id = macroIdFor(skill.id) || 'skill'
  const { macro, notes } = convertSkill(skill)
  const current = context.use(macroFiles).find(id)
  const { format: _, version: __, ...content } = current?.macro ?? {}
  if (isDeepStrictEqual(content, macro)) return { id, notes }
  if (current && !replace)
    throw new FlowjigError('conflict', `There is another macro ${id}. Add --replace to make this its next version.`)
  await saveMacro(id, macro, undefined, context)
  return { id, notes }
}

/** What cannot be imported is reported, and does not stop the rest. */
export async function importSkillFlow(
  { path, replace = false }: { path: string; replace?: boolean },
  context: Context,
) {
  if (!existsSync(path)) throw new FlowjigError('not-found', `There is no file or folder ${path}.`)
  const root = existsSync(join(path, 'data', 'skills')) ? join(path, 'data') : path
  const failed: { file: string; message: string }[] = []
  const attempt = <T>(file: string, work: () => Promise<T>) =>
    work().catch((error) => void failed.push({ file, message: messageOf(error) }))

  const registry = join(root, 'registry', 'servers.json')
  const importer = existsSync(registry) ? await context.find('upstream_import') : undefined
  const upstreams =
    importer &&
    (await attempt(registry, async () => present(importer, await context.invoke(importer, { path: registry }))))

  const skills: { id: string; notes: string[] }[] = []
  const recordings: string[] = []
  const sources = sourcesIn(root)
  if (sources.length === 0 && !importer)
    throw new FlowjigError('not-found', `${path} holds no SkillFlow skills, sessions or servers.`)
  for (const source of sources) {
    await attempt(source, async () => {
      const value = readJson(statSync(source).isDirectory() ? currentVersion(source) : source)
      if (isRecord(value) && 'logs' in value) recordings.push(await importSession(value, context))
      else skills.push(await importSkill(value, replace, context))
    })
  }

  // Only now, for a skill may call one that came after it.
  const macros = skills.map(async ({ id, notes }) => {
    const { valid, issues } = await reviewOf(id, context.use(macroFiles).get(id), context)
    return { id, valid, notes: [...notes, ...issues.map(describeIssue)] }
  })
  return { macros: await Promise.all(macros), recordings, upstreams, failed }
}
