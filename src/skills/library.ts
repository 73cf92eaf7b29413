import { changes } from '../core/changes.ts'
import { FlowjigError } from '../core/errors.ts'
import type { Context } from '../core/operation.ts'
import { type Scope, service } from '../core/services.ts'
import { folders } from '../platform/folders.ts'
import { slug } from './names.ts'
import { openFolders, placesOf } from './places.ts'
import type { Listing } from './schemas.ts'
import { Shelf, type Skill } from './shelf.ts'

interface Held {
  places: string
  shelf: Shelf
  checkedAt: number
  /** How long the last look at the disk took, in milliseconds. */
  cost: number
}

const held = service(() => new Map<string, Held>())

/** A look at the disk that takes longer than this is made after the answer, not before it. */
const noticeable = 25
const recheckAfter = ({ cost }: Held) => Math.min(50 * cost, 10_000)

async function check(scope: Scope, open: string[]): Promise<Shelf> {
  const start = performance.now()
  const list = placesOf(scope, open)
  const places = JSON.stringify(list)
  const before = scope.use(held).get(`${open}`)
  const shelf = before?.places === places ? before.shelf : new Shelf(list, scope.use(folders).cache)
  const changed = (await shelf.refresh()) || shelf !== before?.shelf
  const checkedAt = performance.now()
  // Reading changed files is no guide to what the next look will cost.
  const cost = changed ? Math.min(checkedAt - start, shelf.skills.size / 50) : checkedAt - start
  scope.use(held).set(`${open}`, { places, shelf, checkedAt, cost })
  if (before && changed) scope.use(changes).emit('list', 'resources')
  return shelf
}

/** The skills that this caller can use. Edits on disk show up by themselves; `fresh` looks for them right now. */
export async function library(context: Context, { fresh = false } = {}): Promise<Shelf> {
  const open = await openFolders(context)
  const known = context.use(held).get(`${open}`)
  if (!known || fresh) return check(context, open)
  if (performance.now() - known.checkedAt < recheckAfter(known)) return known.shelf
  if (known.cost < noticeable) return check(context, open)
  known.checkedAt = performance.now()
  // What goes wrong here goes wrong again, and is reported, at the next fresh look.
  setTimeout(() => check(context, open).catch(() => {}), noticeable).unref()
  return known.shelf
}

export const installedSkills = async (context: Context): Promise<ReadonlyMap<string, Skill>> =>
  (await library(context)).skills

/** To be called after writing to a folder of skills. */
export function skillsChanged(scope: Scope): void {
  scope.use(held).clear()
  scope.use(changes).emit('list', 'resources')
}

/** The skill of that name, which may come with its category, as `engineering/tdd`. */
export async function skillNamed(context: Context, asked: string): Promise<Skill> {
  const name = slug(asked.split('/').at(-1) ?? '')
  const known = (await library(context)).skills.get(name)
  if (known) return known
  const { skills, index } = await library(context, { fresh: true })
  const added = skills.get(name)
  if (added) return added
  const near = index.search(name, { limit: 3 }).map(({ id }) => id)
  const advice = near.length > 0 ? `The nearest: ${near.join(', ')}.` : 'Find one with skill search.'
  throw new FlowjigError('not-found', `No skill named ${asked} is installed. ${advice}`)
}

export const listingOf = ({ name, description, category, source }: Skill): Listing => ({
  name,
  description,
  category,
  source,
})
