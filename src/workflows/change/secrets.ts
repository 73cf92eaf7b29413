import { createHmac } from 'node:crypto'
import { FlowjigError } from '../../core/errors.ts'
import { type Scope, service } from '../../core/services.ts'
import { tables } from '../../platform/database.ts'
import { findSecrets, redact, redacted } from '../../platform/secrets.ts'
import { mapFields } from '../draft/values.ts'
import type { Workflow } from '../workflow.ts'

/** A word, so that it is as valid in Code, JSON, YAML or a URL as the secret was. */
const markers = /redacted_[0-9a-f]{8}/g

const store = tables('marker_secret', [
  'CREATE TABLE marker_secret (secret TEXT NOT NULL); INSERT INTO marker_secret VALUES (hex(randomblob(32)))',
])

/** Markers are keyed, or a weak password could be guessed from its marker. */
const markerKey = service(
  (scope) => scope.use(store).get<{ secret: string }>('SELECT secret FROM marker_secret')?.secret ?? '',
)

type Change = (value: unknown, twin: unknown) => unknown

/** Maps each plain value, beside the one at the same place in `twin`. */
function mapLeaves(value: unknown, twin: unknown, change: Change): unknown {
  if (typeof value !== 'object' || value === null) return change(value, twin)
  const inner = (item: unknown, key: string | number) => mapLeaves(item, Object(twin)[key], change)
  return Array.isArray(value) ? value.map(inner) : mapFields(value as Record<string, unknown>, inner)
}

const mapNodes = <W extends Workflow>(workflow: W, change: (typed: unknown) => unknown): W => ({
  ...workflow,
  nodes: workflow.nodes.map(({ parameters, notes, ...node }) => ({
    ...node,
    ...(change({ parameters, ...(notes !== undefined && { notes }) }) as { parameters: typeof parameters }),
  })),
})

const markersIn = ({ nodes }: Workflow): string[] => JSON.stringify(nodes).match(markers) ?? []

/** Swaps the secrets typed into a workflow for markers, and back. */
export class Secrets {
  readonly #scope: Scope
  readonly #known = new Map<string, unknown>()

  constructor(scope: Scope) {
    this.#scope = scope
  }

  hide<W extends Workflow>(workflow: W): W {
    const hide: Change = (value, shown) => {
      if (value === shown) return value
      if (typeof value !== 'string') return this.#mark(value)
      // An expression under a key such as "token" only says where the secret comes from.
      if (shown === redacted && !value.includes('{{')) return this.#mark(value)
      return findSecrets(value).reduceRight(
        (text, { start, end }) => text.slice(0, start) + this.#mark(value.slice(start, end)) + text.slice(end),
        value,
      )
    }
    return mapNodes(workflow, (typed) => mapLeaves(typed, redact(typed), hide))
  }

  /** Puts back what `hide` took out. */
  restore<W extends Workflow>(workflow: W): W {
    const used = markersIn(workflow)
    const unknown = used.find((marker) => !this.#known.has(marker))
    if (unknown)
      throw new FlowjigError('invalid', `${unknown} stands for no secret of this workflow. Get the workflow again.`)
    const restore: Change = (value) =>
      typeof value === 'string'
        ? (this.#known.get(value) ?? value.replace(markers, (marker) => String(this.#known.get(marker))))
        : value
    const restored = mapNodes(workflow, (typed) => mapLeaves(typed, undefined, restore))
    const hidden = markersIn(this.hide(restored))
    const count = (list: string[], marker: string) => list.filter((each) => each === marker).length
    const exposed = used.find((marker) => count(hidden, marker) < count(used, marker))
    if (!exposed) return restored
    throw new FlowjigError(
      'invalid',
      `${exposed} stands for a secret, which could be read in its new place. Leave it as it was, or use a credential.`,
    )
  }

  #mark(secret: unknown): string {
    const digest = createHmac('sha256', this.#scope.use(markerKey)).update(JSON.stringify(secret)).digest('hex')
    const marker = `redacted_${digest.slice(0, 8)}`
    this.#known.set(marker, secret)
    return marker
  }
}

/** A marker means something only to the workflow that it was read from. */
export function refuseMarkers(workflow: Workflow): void {
  const [marker] = markersIn(workflow)
  if (!marker) return
  throw new FlowjigError(
    'invalid',
    `${marker} stands for a secret of another workflow. Deploy over that one with its id, or use a credential here.`,
  )
}
