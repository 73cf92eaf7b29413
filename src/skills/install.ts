import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { FlowjigError, messageOf } from '../core/errors.ts'
import type { Context } from '../core/operation.ts'
import { diskError } from '../platform/disk.ts'
import { withFolder } from '../platform/fetch-folder.ts'
import { isInside } from '../platform/inside.ts'
import { redactText } from '../platform/secrets.ts'
import { excess, filesOf, locate } from './files.ts'
import { skillsChanged } from './library.ts'
import { slug } from './names.ts'
import { readSkill } from './parse.ts'
import { ownFolder, projectSkillsFolder } from './places.ts'
import { type Found, scan } from './scan.ts'
import type { Problem } from './schemas.ts'

interface Request {
  source: string
  only?: string[]
  project?: boolean
  force?: boolean
}

function isSame(file: string, target: string): boolean {
  const there = join(target, 'SKILL.md')
  if (!existsSync(there)) return false
  const [ours, theirs] = [filesOf(file), filesOf(there)]
  const bytes = (skill: string, path: string) => readFileSync(locate(skill, path) ?? skill)
  return ours.length === theirs.length && ours.every(({ path }) => bytes(file, path).equals(bytes(there, path)))
}

/** Copies a skill beside its place and then swaps it in, so that a failure midway leaves the old one whole. */
function copy(file: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true })
  // Outside the folder of skills, where no loader finds a half-made one.
  const scratch = mkdtempSync(join(dirname(target), '..', '.adding-'))
  try {
    for (const { path } of filesOf(file)) {
      mkdirSync(dirname(join(scratch, 'new', path)), { recursive: true })
      copyFileSync(locate(file, path) as string, join(scratch, 'new', path))
    }
    if (existsSync(target)) renameSync(target, join(scratch, 'old'))
    renameSync(join(scratch, 'new'), target)
  } catch (cause) {
    if (existsSync(join(scratch, 'old'))) renameSync(join(scratch, 'old'), target)
    throw diskError(target, 'written', cause)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

function installFrom(root: string, folder: string, { source, only = [], force }: Request) {
  const scanned = scan(root)
  const result = { folder, added: [] as string[], unchanged: [] as string[], problems: [] as Problem[] }
  const asked = only.map(slug)
  const met = new Set<string>()
  const taken = new Set<string>()
  const labelsOf = ({ file, category }: Found) => [
    dirname(file).split(/[\\/]/).at(-1) ?? '',
    category,
    ...category.split('/'),
  ]

  function install(found: Found): void {
    const wants = (labels: string[]) =>
      labels.map(slug).filter((label) => asked.includes(label) && met.add(label)).length
    let wanted = wants(labelsOf(found)) > 0 || asked.length === 0
    try {
      if (!isInside(root, found.file)) throw new Error('It is a link that leaves the source.')
      const { name } = readSkill(found.file)
      wanted = wants([name, `${found.category.split('/').at(-1)}/${name}`]) > 0 || wanted
      // Libraries often hold a copy of each skill for each host.
      if (!wanted || taken.has(name)) return
      taken.add(name)
      const tooLarge = excess(filesOf(found.file))
      if (tooLarge) throw new Error(tooLarge)
      const target = join(folder, name)
      if (isSame(found.file, target)) return void result.unchanged.push(name)
      if (existsSync(target) && !force) throw new Error(`${target} exists and differs. Replace it with --force.`)
      copy(found.file, target)
      result.added.push(name)
    } catch (error) {
      const path = found.file.replace(root, redactText(source))
      if (wanted) result.problems.push({ path, severity: 'error', message: `Not added: ${messageOf(error)}` })
    }
  }

  if (asked.length === 0) result.problems.push(...scanned.problems)
  const isHidden = ({ category }: Found) => Number(category.startsWith('.'))
  for (const found of scanned.found.toSorted((a, b) => isHidden(a) - isHidden(b))) install(found)
  if (scanned.found.length === 0) throw new FlowjigError('not-found', redactText(`There is no SKILL.md in ${source}.`))
  for (const label of asked.filter((each) => !met.has(each))) {
    result.problems.push({
      path: redactText(source),
      severity: 'error',
      message: `It has no skill or category ${label}.`,
    })
  }
  return result
}

export async function addSkills(context: Context, request: Request) {
  const folder = request.project ? projectSkillsFolder() : ownFolder(context)
  const result = await withFolder(request.source, (root) => installFrom(root, folder, request), context.signal)
  skillsChanged(context)
  return result
}

export function removeSkill(context: Context, name: string, project?: boolean): string {
  const folder = join(project ? projectSkillsFolder() : ownFolder(context), slug(name))
  if (!slug(name) || !existsSync(folder)) {
    throw new FlowjigError('not-found', `There is no skill ${name} in ${dirname(folder)}, where skill add puts them.`)
  }
  rmSync(folder, { recursive: true })
  skillsChanged(context)
  return folder
}
