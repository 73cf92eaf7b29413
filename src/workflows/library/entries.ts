import type { Scope } from '../../core/services.ts'
import { redact, redactText } from '../../platform/secrets.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { Secrets } from '../change/secrets.ts'
import { mapFields } from '../draft/values.ts'
import type { Workflow } from '../workflow.ts'
import { examplesOf } from './example.ts'
import { credentialsOf, fingerprintOf, idOf, wordsIn } from './profile.ts'
import type { StoredEntry } from './shapes.ts'
import { entryStore } from './store.ts'
import { clipped } from './text.ts'

const longestDescription = 1000
const mostOtherRequests = 4

/** Only what makes the workflow run: no pinned or static data, no ids, and markers in place of secrets. */
function scrubbed(scope: Scope, { name, description, nodes, connections, settings }: Workflow): Workflow {
  const bare = nodes.map(({ id: _, webhookId: __, credentials, ...node }) => ({
    ...node,
    parameters: node.parameters ?? {},
    ...(credentials && { credentials: mapFields(credentials, (each) => ({ name: Object(each).name })) as never }),
  }))
  const hidden = new Secrets(scope).hide({ name, nodes: bare, connections }).nodes
  // A secret may stand in a node's name too, which is also a key of the connections.
  const links = Object.fromEntries(Object.entries(connections).map(([from, kinds]) => [redactText(from), kinds]))
  return {
    ...redact({ name, description, connections: links, settings }),
    nodes: hidden.map(({ parameters, ...node }) => ({ ...redact(node), parameters })),
  }
}

/** The id that a workflow has, or would have, in the library. */
export const entryIdOf = (scope: Scope, workflow: Workflow): string => idOf(scrubbed(scope, workflow))

export function entriesWhere(scope: Scope, condition: string, ...values: (string | number)[]): StoredEntry[] {
  return scope
    .use(entryStore)
    .all<{ entry: string }>(`SELECT entry FROM library_entries WHERE source IS NOT NULL AND ${condition}`, ...values)
    .map(({ entry }) => JSON.parse(entry))
}

export const entryById = (scope: Scope, id: string): StoredEntry | undefined => entriesWhere(scope, 'id = ?', id)[0]

export function workflowById(scope: Scope, id: string): Workflow | undefined {
  const row = scope.use(entryStore).get<{ workflow?: string }>('SELECT workflow FROM library_entries WHERE id = ?', id)
  return row?.workflow ? JSON.parse(row.workflow) : undefined
}

/** The fullest draft of an entry that fits in `room` characters. They are written once, as that is slower than a search. */
export function exampleById(scope: Scope, id: string, room = Number.POSITIVE_INFINITY): string | undefined {
  const row = scope.use(entryStore).get<{ examples?: string }>('SELECT examples FROM library_entries WHERE id = ?', id)
  return JSON.parse(row?.examples ?? '[]').find((draft: string) => draft.length <= room)
}

export const erase = (scope: Scope, id: string): void =>
  void scope.use(entryStore).run('INSERT OR REPLACE INTO library_entries (id) VALUES (?)', id)

export const noteTrial = (scope: Scope, id: string, trial: StoredEntry['trial']): void =>
  void scope
    .use(entryStore)
    .run(
      "UPDATE library_entries SET entry = json_set(entry, '$.trial', json(?)) WHERE id = ?",
      JSON.stringify(trial),
      id,
    )

export interface Facts
  extends Pick<StoredEntry, 'sourceKind' | 'origin' | 'request' | 'description' | 'workflowId' | 'trial' | 'build'> {
  deployed?: boolean
  /** An earlier version, which gives way unless it was deployed. */
  revises?: string
}

/**
 * Adds a workflow, or adds these facts to the entry that it already has. It takes the place of any other version from
 * the same origin, and inherits that one's requests and deploys.
 */
export function keep(scope: Scope, catalog: Catalog, given: Workflow, facts: Facts): { id: string; added: boolean } {
  const workflow = scrubbed(scope, given)
  const id = idOf(workflow)
  const description = facts.description ?? given.description
  const profile = { ...fingerprintOf(workflow, catalog), credentialsNeeded: credentialsOf(workflow, catalog) }
  const words = wordsIn(workflow, catalog)
  const examples = examplesOf(workflow, catalog)
  const store = scope.use(entryStore)
  return store.transaction(() => {
    const same = entryById(scope, id)
    const older = [
      ...entriesWhere(scope, 'origin = ?', facts.origin ?? ''),
      ...entriesWhere(scope, "id = ? AND source = 'build'", facts.revises ?? '').filter(({ deploys }) => deploys === 0),
    ].filter((each) => each.id !== id)
    for (const each of older) erase(scope, each.id)
    if (same && !facts.request && !facts.deployed && older.length === 0) return { id, added: false }

    const known = same ?? older[0]
    const asked = [facts.request && redactText(facts.request), known?.request, ...(known?.otherRequests ?? [])]
    const [request, ...others] = new Set(asked.filter((each): each is string => Boolean(each)))
    const entry: StoredEntry = {
      id,
      name: workflow.name,
      request,
      otherRequests: others.length > 0 ? others.slice(0, mostOtherRequests) : undefined,
      description: description ? clipped(redactText(description), longestDescription) : known?.description,
      sourceKind: known?.sourceKind ?? facts.sourceKind,
      origin: same?.origin ?? facts.origin,
      createdAt: known?.createdAt ?? new Date().toISOString(),
      ...profile,
      deploys: (known?.deploys ?? 0) + (facts.deployed ? 1 : 0),
      workflowId: facts.workflowId ?? known?.workflowId,
      trial: facts.trial ?? same?.trial,
      build: facts.build ?? known?.build,
    }
    const texts = { title: entry.name, about: [request, ...others, entry.description].filter(Boolean), ...words }
    store.run(
      'INSERT OR REPLACE INTO library_entries (id, source, origin, entry, examples, words, workflow) VALUES (?, ?, ?, ?, ?, ?, ?)',
      id,
      entry.sourceKind,
      entry.origin,
      ...[entry, examples, texts, workflow].map((each) => JSON.stringify(each)),
    )
    return { id, added: !same }
  })
}
