import { FlowjigError, GuardError, messageOf } from '../../core/errors.ts'
import type { Approval, Context } from '../../core/operation.ts'
import { service } from '../../core/services.ts'
import { repositoryOf } from '../../platform/fetch-folder.ts'
import { installedPacks } from '../../platform/packs.ts'
import { type Fetched, fetchListed, fetchPack, fetchSource } from './fetch.ts'
import { packsChanged } from './installed.ts'
import { reviewOf, takenNames } from './review.ts'
import type { Outcome, Review } from './shapes.ts'
import { editsOf, findInstalled, getInstalled, type Installed, locked, put, setAside } from './store.ts'
import { lines, proposalText } from './text.ts'

/** An install has a `source`. An update has a `name`, or is of every pack. */
export interface Request {
  source?: string
  name?: string
  ref?: string
  digest?: string
  yes?: boolean
  pin?: boolean
  force?: boolean
}

interface Proposal {
  pack: Fetched
  review: Review
  before?: Installed
}

/** What is to happen to one pack: what the caller is told, and the change that a yes would make. */
type Plan = { outcome: Outcome; proposal?: Proposal }

function changesOf({ hashes: before }: Installed, { hashes: after }: Fetched): Outcome['changes'] {
  const paths = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])
  return Object.fromEntries(paths.map((path) => [path, !before[path] ? 'added' : after[path] ? 'changed' : 'removed']))
}

/** Parts a person's edits into those that the new version leaves alone, and those that it would replace. */
function sortEdits(before: Installed, { hashes }: Fetched) {
  const edits = [...editsOf(before)].filter(([path, now]) => now !== hashes[path]).map(([path]) => path)
  const isUntouched = (path: string) => before.hashes[path] === hashes[path]
  return { carried: edits.filter(isUntouched), replaced: edits.filter((path) => !isUntouched(path)) }
}

const editConflict = (path: string) =>
  `You edited ${path}, and so does this version. With --force, yours is set aside and the pack's is used.`

async function propose(pack: Fetched, request: Request, context: Context, before?: Installed): Promise<Plan> {
  const { name } = pack.manifest
  if (request.digest && request.digest !== pack.digest) {
    throw new FlowjigError(
      'conflict',
      `${name} has the digest ${pack.digest}, not ${request.digest}. Look at it again.`,
    )
  }
  const isSame = before?.digest === pack.digest && before.source === pack.source
  if (isSame && (before.pinned || !request.pin)) return { outcome: { name, status: 'current' } }
  const review = await reviewOf(pack, context, before)
  const { carried = [], replaced = [] } = before ? sortEdits(before, pack) : {}
  review.notes.push(...carried.map((path) => `Your edit of ${path} stays.`))
  if (request.force) review.notes.push(...replaced.map((path) => `Your edit of ${path} is set aside.`))
  else review.conflicts.push(...replaced.map(editConflict))
  const changes = before && changesOf(before, pack)
  return { outcome: { name, status: 'shown', review, changes }, proposal: { pack, review, before } }
}

async function planInstall(source: string, request: Request, context: Context): Promise<Plan> {
  const pack = await fetchPack(source, context)
  const { name } = pack.manifest
  const before = findInstalled(context, name)
  if (before && (before.source !== pack.source || before.digest !== pack.digest)) {
    const advice = `Use \`flowjig pack update ${name}\`, or remove it first.`
    throw new FlowjigError('conflict', `Another ${name} is installed, from ${before.source}. ${advice}`)
  }
  return propose(pack, request, context, before)
}

async function planUpdate(name: string, request: Request, context: Context): Promise<Plan> {
  const { ref } = request
  const before = getInstalled(context, name)
  if (before.pinned && !ref) return { outcome: { name, status: 'pinned' } }
  if (ref && !repositoryOf(before.source)) throw new GuardError(`${name} came from a folder, which has no refs.`)
  const source = ref ? `${before.source.replace(/#.*/, '')}#${ref}` : before.source
  const pack = before.listed && !ref ? await fetchListed(name, context) : await fetchSource(source, context)
  if (pack.manifest.name !== name) {
    throw new FlowjigError('conflict', `${source} now holds the pack ${pack.manifest.name}, not ${name}.`)
  }
  return propose(pack, request, context, before)
}

const failure = (name: string, error: unknown): Outcome => ({ name, status: 'failed', error: messageOf(error) })

async function plan(request: Request, context: Context): Promise<Plan[]> {
  if (request.source) return [await planInstall(request.source, request, context)]
  if (request.name) return [await planUpdate(request.name, request, context)]
  const plans: Plan[] = []
  for (const name of installedPacks(context).keys()) {
    plans.push(await planUpdate(name, request, context).catch((error) => ({ outcome: failure(name, error) })))
  }
  return plans
}

const planned = service(() => new WeakMap<Request, Promise<Plan[]>>())

/** One call fetches once, so the bytes that the person agrees to are the bytes that are installed. */
function plansFor(request: Request, context: Context): Promise<Plan[]> {
  const plans = context.use(planned).get(request) ?? plan(request, context)
  context.use(planned).set(request, plans)
  return plans
}

const refusal = (name: string, conflicts: string[]) =>
  new FlowjigError('conflict', lines([`${name} cannot be installed as things are:`, ...conflicts]))

function apply({ pack, review, before }: Proposal, { pin, force }: Request, context: Context) {
  const { name, version, description, source, commit, digest } = review
  if (review.conflicts.length > 0) throw refusal(name, review.conflicts)
  const names = (kind: 'macros' | 'drafts' | 'skills') => pack[kind].map((item) => item.name)
  return locked(context, () => {
    // The person may have thought for a while, and other processes have not waited.
    if (JSON.stringify(findInstalled(context, name)) !== JSON.stringify(before)) {
      throw new FlowjigError('conflict', `${name} was changed meanwhile. Try again.`)
    }
    const { carried = [], replaced = [] } = before ? sortEdits(before, pack) : {}
    const conflicts = [...takenNames(pack, context, before), ...(force ? [] : replaced.map(editConflict))]
    if (conflicts.length > 0) throw refusal(name, conflicts)
    const kept = before && setAside(context, name, before.folder, replaced)
    const receipt = {
      ...{ name, version, description, source, commit, digest },
      ...{ macros: names('macros'), drafts: names('drafts'), skills: names('skills') },
      listed: pack.listed,
      pinned: Boolean(pin || before?.pinned),
      installedAt: new Date().toISOString(),
      hashes: pack.hashes,
      actions: review.actions.map(({ what }) => what),
    }
    const folder = put(context, receipt, pack.contents, before && { from: before.folder, paths: carried })
    const unchanged = pack.macros
      .filter(({ path }) => before?.hashes[path] === pack.hashes[path])
      .map(({ name }) => name)
    const touched = [...receipt.macros, ...(before?.macros ?? [])].filter((id) => !unchanged.includes(id))
    packsChanged(context, touched)
    return { status: before ? ('updated' as const) : ('installed' as const), folder, kept }
  })
}

const goesAhead = ({ yes, digest }: Request) => Boolean(yes || digest)

export async function approvalFor(request: Request, context: Context): Promise<Approval | undefined> {
  if (!goesAhead(request)) return undefined
  const due = (await plansFor(request, context)).filter(({ proposal }) => proposal?.review.conflicts.length === 0)
  if (due.length === 0) return undefined
  const question = `${request.source ? 'Install this pack' : 'Update to this'}${request.pin ? ', and pin it' : ''}?`
  return { question: [question, ...due.map(({ outcome }) => proposalText(outcome))].join('\n\n') }
}

export async function carryOut(request: Request, context: Context): Promise<Outcome[]> {
  return (await plansFor(request, context)).map(({ outcome, proposal }) => {
    if (!proposal || !goesAhead(request)) return outcome
    try {
      return { ...outcome, ...apply(proposal, request, context) }
    } catch (error) {
      if (request.source || request.name) throw error
      return failure(outcome.name, error)
    }
  })
}

export async function showPack(source: string, context: Context): Promise<Review> {
  const pack = await fetchPack(source, context)
  return reviewOf(pack, context, findInstalled(context, pack.manifest.name))
}
