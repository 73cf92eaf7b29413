import { posix } from 'node:path'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { checkSecrets } from '../../macros/check/secrets.ts'
import { checkStructure } from '../../macros/check/structure.ts'
import type { Macro } from '../../macros/format.ts'
import { idForm } from '../../macros/names.ts'
import { readMacro } from '../../macros/read.ts'
import { describeIssue, isError } from '../../macros/shapes.ts'
import { jinja } from '../../macros/values/jinja.ts'
import { findSecrets, isPlaceholder, redactText } from '../../platform/secrets.ts'
import { excess } from '../../skills/files.ts'
import { type ParsedSkill, parseSkill } from '../../skills/parse.ts'
import { loadCatalog } from '../../workflows/catalog/load.ts'
import { requireWorkflow } from '../../workflows/draft/read.ts'
import { checkWorkflow } from '../../workflows/rules/check.ts'
import { formatIssue } from '../../workflows/rules/issue.ts'
import type { Workflow } from '../../workflows/workflow.ts'
import {
  type Contents,
  draftName,
  draftText,
  hashesOf,
  hashOf,
  manifestFile,
  type PackFile,
  textOf,
} from './contents.ts'
import { type Manifest, manifestSchema, readDocument } from './manifest.ts'
import { lines } from './text.ts'

export type Item<Value> = { name: string; path: string; description?: string } & Value

export interface Pack {
  manifest: Manifest
  contents: Contents
  hashes: Record<string, string>
  digest: string
  macros: Item<{ macro: Macro }>[]
  drafts: Item<{ workflow: Workflow; errors: string[] }>[]
  skills: Item<{ skill: ParsedSkill; files: string[] }>[]
}

function secretsIn({ bytes }: PackFile): string[] {
  // Without its zero bytes, UTF-16 reads as any other text does.
  const text = bytes.toString('latin1').replaceAll('\0', '')
  return findSecrets(text)
    .filter(({ start, end }) => !isPlaceholder(text.slice(start, end)))
    .slice(0, 5)
    .map(({ kind, start }) => `Line ${text.slice(0, start).split('\n').length} holds ${kind}. Use a placeholder.`)
}

function macroIn(path: string, file: PackFile, scope: Scope): Pack['macros'][number] {
  const { dir, name } = posix.parse(path)
  if (dir !== 'macros' || !idForm.test(name)) {
    throw new Error('A macro is macros/<id>.yaml, and an id is up to 57 letters, digits, "_" and "-".')
  }
  const { macro, issues } = readMacro(textOf(file))
  const faults = macro ? [...checkSecrets(macro), ...checkStructure(macro, scope.use(jinja)).filter(isError)] : issues
  if (!macro || faults.length > 0) throw new Error(faults.map(describeIssue).join(' '))
  return { name, path, description: macro.description, macro }
}

async function draftIn(path: string, file: PackFile, scope: Scope): Promise<Pack['drafts'][number]> {
  const workflow = await requireWorkflow(scope, draftText(textOf(file)))
  // With every rule, whatever the workspace has switched off.
  const issues = checkWorkflow(workflow, await loadCatalog(scope))
  const secrets = issues.filter(({ rule }) => rule === 'secret')
  if (secrets.length > 0) throw new Error(secrets.map(formatIssue).join(' '))
  const errors = issues.filter(({ severity }) => severity === 'error').map(formatIssue)
  return { name: draftName(path) as string, path, description: workflow.name, workflow, errors }
}

function skillIn(path: string, file: PackFile, contents: Contents): Pack['skills'][number] {
  const folder = posix.dirname(path)
  if (!/^skills(\/[^/]+){1,2}$/.test(folder)) throw new Error('A skill is skills/[<category>/]<name>/SKILL.md.')
  const own = [...contents].filter(([each]) => each.startsWith(`${folder}/`))
  const tooLarge = excess(own.map(([, { bytes }]) => ({ size: bytes.length })))
  if (tooLarge) throw new Error(tooLarge)
  const skill = parseSkill(textOf(file), posix.basename(folder))
  return { name: skill.name, path, description: skill.description, skill, files: own.map(([each]) => each) }
}

/** As the loader has it, what lies inside a skill's folder is part of that skill. */
function skillFiles(contents: Contents): Set<string> {
  const found = [...contents.keys()].filter((path) => /^skills\/(.+\/)?skill\.md$/i.test(path))
  const folders = found.map((path) => `${posix.dirname(path)}/`)
  return new Set(found.filter((path, at) => !folders.some((each) => each !== folders[at] && path.startsWith(each))))
}

function twins(items: Item<object>[]): string[] {
  const first = new Map(items.toReversed().map(({ name, path }) => [name.toLowerCase(), path]))
  return items.flatMap(({ name, path }) => {
    const other = first.get(name.toLowerCase())
    return other === path ? [] : `${path}: ${other} has the same name.`
  })
}

/** Reads and checks a whole pack, and runs none of it. One fault or one secret refuses it all. */
export async function openPack(contents: Contents, scope: Scope): Promise<Pack> {
  if (!contents.has(manifestFile)) {
    throw new FlowjigError('not-found', `This is no pack: it has no ${manifestFile}. \`flowjig pack make\` writes one.`)
  }
  const found: Pick<Pack, 'macros' | 'drafts' | 'skills'> = { macros: [], drafts: [], skills: [] }
  const skills = skillFiles(contents)
  const faults: string[] = []
  let manifest: Manifest | undefined
  for (const [path, file] of contents) {
    try {
      const secrets = secretsIn(file)
      if (secrets.length > 0) throw new Error(secrets.join(' '))
      if (path === manifestFile) manifest = readDocument(textOf(file), manifestSchema)
      else if (skills.has(path)) found.skills.push(skillIn(path, file, contents))
      else if (/^macros\/.+\.(ya?ml|json)$/i.test(path)) found.macros.push(macroIn(path, file, scope))
      else if (draftName(path)) found.drafts.push(await draftIn(path, file, scope))
    } catch (error) {
      faults.push(`${path}: ${messageOf(error)}`)
    }
  }
  const kinds = Object.values(found)
  faults.push(...kinds.flatMap(twins))
  if (faults.length === 0 && kinds.flat().length === 0) faults.push('It holds no macro, draft or skill.')
  if (!manifest || faults.length > 0) {
    const more = faults.length > 20 && `… and ${faults.length - 20} more.`
    throw new FlowjigError('invalid', redactText(lines(['The pack is refused:', ...faults.slice(0, 20), more])))
  }
  const hashes = hashesOf(contents)
  return { manifest, contents, hashes, digest: hashOf(JSON.stringify(hashes)), ...found }
}
