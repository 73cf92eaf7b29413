import { join } from 'node:path'
import type { Context } from '../../core/operation.ts'
import { macroFiles } from '../../macros/files.ts'
import { isInside } from '../../platform/inside.ts'
import { installedPacks, packsFolder } from '../../platform/packs.ts'
import { library } from '../../skills/library.ts'
import type { Fetched } from './fetch.ts'
import { needsOf } from './needs.ts'
import type { Item, Pack } from './pack.ts'
import type { Review } from './shapes.ts'
import { type Installed, readInstalled } from './store.ts'

/** The names that something else has already. A pack's macro would otherwise call, or hide, a stranger to it. */
export function takenNames({ manifest, macros, skills }: Pack, context: Context, before?: Installed): string[] {
  const home = join(packsFolder(context), manifest.name)
  const others = context
    .use(macroFiles)
    .all()
    .filter(({ path }) => !isInside(home, path))
  const byId = new Map(others.map((file) => [file.id.toLowerCase(), file]))
  const packs = [...installedPacks(context)].filter(([name]) => name !== manifest.name)
  const owners = new Map(packs.flatMap(([pack, folder]) => readInstalled(folder).skills.map((name) => [name, pack])))
  return [
    ...macros.flatMap(({ name }) => {
      const other = before?.macros.includes(name) ? undefined : byId.get(name.toLowerCase())
      return other ? `There is a macro ${other.id} already, in ${other.path}. Rename or remove it first.` : []
    }),
    ...skills.flatMap(({ name }) => (owners.has(name) ? `The pack ${owners.get(name)} has a skill ${name} too.` : [])),
  ]
}

async function notesOn({ macros, drafts, skills }: Pack, context: Context, before?: Installed): Promise<string[]> {
  const shelf = skills.length > 0 ? await library(context, { fresh: true }) : undefined
  const isOwn = (path: string) => !isInside(packsFolder(context), path)
  const own = context
    .use(macroFiles)
    .all()
    .filter(({ id, path }) => isOwn(path) && before?.macros.includes(id))
  const hiding = new Set(own.map(({ id }) => id))
  return [
    ...macros.flatMap(({ name }) => (hiding.has(name) ? `Your own macro ${name} is used in place of the pack's.` : [])),
    ...skills.flatMap(({ name }) => {
      const other = shelf?.skills.get(name)
      if (other?.source === 'bundled') return `Its skill ${name} takes the place of the one that comes with Flowjig.`
      return other && isOwn(other.file) ? `Your own skill ${name} is used in place of the pack's.` : []
    }),
    ...drafts.flatMap(({ name, errors: [first, ...rest] }) =>
      first
        ? `The draft ${name} does not deploy as it is: ${first}${rest.length > 0 ? `, and ${rest.length} more` : ''}`
        : [],
    ),
  ]
}

const listing = (items: Item<object>[]) => items.map(({ name, description, path }) => ({ name, description, path }))

/** All that a person should know before saying yes. With `before`, what is new since that version is marked. */
export async function reviewOf(pack: Omit<Fetched, 'listed'>, context: Context, before?: Installed): Promise<Review> {
  const { manifest, source, commit, digest } = pack
  const { actions, ...needs } = await needsOf(pack, context)
  const known = new Set(before?.actions)
  return {
    name: manifest.name,
    version: manifest.version,
    description: manifest.description,
    source,
    commit,
    digest,
    macros: listing(pack.macros),
    drafts: listing(pack.drafts),
    skills: listing(pack.skills),
    ...needs,
    actions: actions.map((action) => (before && !known.has(action.what) ? { ...action, added: true } : action)),
    notes: await notesOn(pack, context, before),
    conflicts: takenNames(pack, context, before),
  }
}
