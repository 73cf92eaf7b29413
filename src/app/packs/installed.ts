import { join, parse } from 'node:path'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { macroFiles } from '../../macros/files.ts'
import { announceChange, macroFolder, namesIn } from '../../macros/folder.ts'
import { allSteps } from '../../macros/format.ts'
import { revoke } from '../../macros/grants.ts'
import { readText } from '../../platform/files.ts'
import { installedPacks } from '../../platform/packs.ts'
import { skillsChanged } from '../../skills/library.ts'
import { draftName, draftText } from './contents.ts'
import { installedShape } from './shapes.ts'
import { drop, editsOf, getInstalled, type Installed, locked, readInstalled, setAside, writeReceipt } from './store.ts'
import { lines } from './text.ts'

/** Tells hosts, and takes back the grants of these macros, so that none is left for a later pack to find. */
export function packsChanged(context: Context, macros: string[]): void {
  const own = new Set(namesIn(macroFolder(context)).map((name) => parse(name).name))
  for (const id of macros) if (!own.has(id)) revoke(id, context)
  announceChange(context)
  skillsChanged(context)
}

const summaryOf = (installed: Installed) =>
  installedShape.parse({ ...installed, edited: [...editsOf(installed).keys()] })

export function listPacks(limit: number, context: Context) {
  const all = [...installedPacks(context)]
  const problems: string[] = []
  const packs = all.slice(0, limit).flatMap(([name, folder]) => {
    try {
      return summaryOf(readInstalled(folder))
    } catch (error) {
      problems.push(`${name}: ${messageOf(error)}`)
      return []
    }
  })
  return { total: all.length, packs, problems }
}

export const pinPack = (name: string, pinned: boolean, context: Context) =>
  locked(context, () => {
    const installed = { ...getInstalled(context, name), pinned }
    writeReceipt(installed)
    return summaryOf(installed)
  })

export function packDraft(name: string, draft: string, context: Context) {
  const { folder, drafts, hashes } = getInstalled(context, name)
  const file = Object.keys(hashes).find((path) => draftName(path) === draft)
  if (!file) {
    throw new FlowjigError('not-found', `${name} has no draft ${draft}. It has: ${drafts.join(', ') || 'none'}.`)
  }
  return { path: join(folder, file), draft: draftText(readText(join(folder, file))) }
}

export const removePack = (name: string, force: boolean | undefined, context: Context) =>
  locked(context, () => {
    const installed = getInstalled(context, name)
    const edited = [...editsOf(installed)].flatMap(([path, now]) => (now ? path : []))
    if (edited.length > 0 && !force) {
      const advice = 'With --force, they are set aside and the pack is removed.'
      throw new FlowjigError('conflict', lines([`You edited files of ${name}:`, ...edited, advice]))
    }
    const kept = setAside(context, name, installed.folder, edited)
    drop(context, name)
    packsChanged(context, installed.macros)
    const left = context.use(macroFiles).all()
    const gone = installed.macros.filter((id) => !left.some((file) => file.id === id))
    const users = left.filter(({ macro }) =>
      allSteps(macro?.steps ?? []).some((step) => gone.includes(step.macro ?? '')),
    )
    return { name, kept, usedBy: users.map(({ id }) => id) }
  })
