import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Scope, service } from '../../../core/services.ts'
import { writeFile } from '../../../platform/files.ts'
import { deserialize, serialize } from '../../../platform/sealed.ts'
import { SearchIndex } from '../../../platform/search.ts'
import { type Action, actionsOf } from '../actions.ts'
import type { Catalog } from '../catalog.ts'
import { cacheOf } from '../load.ts'
import type { NodeType } from '../node-type.ts'
import { Apps, namesOf } from './apps.ts'
import { chooseAction, isCommon } from './choose.ts'
import { cuesIn } from './cues.ts'

/** Raised with any change to what is indexed. */
const format = 2

/** A node, set to one of its actions. */
export interface Pick {
  node: NodeType
  action: Action
}

/** Whether a text speaks of something that happens, and not of something to do. */
export const isEvent = (text: string): boolean =>
  /\b(when(ever)?|as soon as|(every|each|any) time|trigger\w*|watch\w*|monitor\w*|listen\w*|(on|for) (an? |each |every )?new|incoming|consume)\b|^\W*(once|after|if|on|upon|new)\b/i.test(
    text,
  )

/** Finds nodes from a need. */
export class Finder {
  readonly catalog: Catalog
  readonly apps: Apps
  readonly #index: SearchIndex

  constructor(catalog: Catalog, { index, names }: Indexed) {
    this.catalog = catalog
    this.#index = index
    this.apps = new Apps(names, (short) => [short, `${short}Trigger`].flatMap((name) => catalog.resolve(name) ?? []))
  }

  /** The node of that name with the named action, or else the one that fits the text. Undefined if there is none. */
  pick(name: string, text: string, id?: string): Pick | undefined {
    const node = this.catalog.node(this.catalog.resolve(name) ?? '')
    const action = node && (actionsOf(node).find((each) => each.id === id) ?? chooseAction(node, text)[0]?.action)
    return node && action && { node, action }
  }

  /** Best first. A score over 1 means that the text names the node or uses its wording. */
  search(query: string, limit: number): (Pick & { score: number })[] {
    const scores = new Map(this.#index.search(query, { limit: this.#index.size }).map(({ id, score }) => [id, score]))
    const bonuses = new Map<string, number>()
    const actions = new Map<string, string | undefined>()
    const raise = (type: string, bonus: number) => bonuses.set(type, Math.max(bonuses.get(type) ?? 0, bonus))
    for (const { types } of this.apps.named(query)) for (const type of types) raise(type, 1.3)
    for (const { types, guess = 0 } of this.apps.kinds(query).flat())
      for (const type of types) raise(type, 0.6 * 0.7 ** guess)
    for (const { name, action, words } of cuesIn(query).sort((a, b) => a.words - b.words)) {
      const type = this.catalog.resolve(name)
      if (type) raise(type, 0.5 + 0.15 * words)
      if (type) actions.set(type, action)
    }
    const exact = this.catalog.resolve(query.replaceAll(' ', ''))
    if (exact) raise(exact, 3)
    const event = isEvent(query)
    const wantsTool = /\btool\b|\b(let|for) (an? |the |my )?(ai )?agent\b/i.test(query)
    const found = [...new Set([...scores.keys(), ...bonuses.keys()])]
      .map((type) => {
        // An app's node and its trigger have the same words, and only the wording tells which is meant.
        const fits =
          !this.catalog.has(type.endsWith('Trigger') ? type.slice(0, -7) : `${type}Trigger`) ||
          type.endsWith('Trigger') === event
        return {
          type,
          score: ((scores.get(type) ?? 0) * (isCommon(type) ? 1.3 : 1) + (bonuses.get(type) ?? 0)) * (fits ? 1 : 0.55),
        }
      })
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .flatMap(({ type, score }) => {
        const pick = this.pick(
          wantsTool && this.catalog.has(`${type}Tool`) ? `${type}Tool` : type,
          query,
          actions.get(type),
        )
        return pick ? [{ ...pick, score }] : []
      })
    // Where the best node has a second action that fits nearly as well, that is likelier than another node.
    const [best] = found
    const [first, second] = best ? chooseAction(best.node, query) : []
    if (best && first?.action === best.action && second && first.score - second.score < 1.5) {
      found.splice(1, 0, { ...best, action: second.action })
    }
    return found.slice(0, limit)
  }
}

interface Indexed {
  index: SearchIndex
  names: [name: string, types: string[]][]
}

function build(catalog: Catalog): Indexed {
  const index = new SearchIndex({ name: 4, aliases: 1.5, description: 1.5, actions: 1, categories: 0.5 })
  const names = new Map<string, Indexed['names'][number]>()
  for (const type of catalog.types) {
    const isVariant =
      /Tool$/.test(type) && catalog.has(type.replace(/(Hitl)?Tool$/, '')) && !type.endsWith('.mcpClientTool')
    const node = isVariant ? undefined : catalog.node(type)
    if (!node || node.description.hidden) continue
    const { displayName, description, codex } = node.description
    const events = node.isTrigger
      ? node.description.properties.flatMap(({ name, options = [] }) =>
          /^(events?|trigger(On)?|topic)$/.test(name) ? options.map((each) => each.name) : [],
        )
      : []
    index.add(type, {
      name: `${displayName} ${catalog.shortName(type)}`,
      aliases: codex?.alias,
      // Most apps' descriptions say only "Consume the X API".
      description:
        namesOf(node.description).length > 0 ? description.replace(/\b(Consumes?|REST|API)\b/g, '') : description,
      actions: [...new Set([...actionsOf(node).map(({ label }) => label), ...events].join(' ').split(' '))],
      categories: [...(codex?.categories ?? []), ...Object.values(codex?.subcategories ?? {}).flat()],
    })
    for (const name of namesOf(node.description)) {
      // An app's node and its trigger may differ in letter case.
      const [spelling, types] = names.get(name.toLowerCase()) ?? [name, []]
      names.set(name.toLowerCase(), [spelling, [...types, type]])
    }
  }
  return { index, names: [...names.values()] }
}

function open(path: string): Indexed | undefined {
  try {
    const { bytes, names } = deserialize(readFileSync(path))
    const index = SearchIndex.open(bytes)
    return index && { index, names }
  } catch {
    return undefined
  }
}

const finders = service(() => new WeakMap<Catalog, Finder>())

/** Indexing decodes every node, so the index is kept beside the catalogue. */
export function finderFor(scope: Scope, catalog: Catalog): Finder {
  const known = scope.use(finders).get(catalog)
  if (known) return known
  const path = join(cacheOf(scope), `${catalog.id}.v${format}.search`)
  let indexed = open(path)
  if (!indexed) {
    indexed = build(catalog)
    try {
      writeFile(path, serialize({ bytes: indexed.index.save(), names: indexed.names }))
    } catch {
      // Without a cache that can be written, the next start indexes the nodes again.
    }
  }
  const finder = new Finder(catalog, indexed)
  scope.use(finders).set(catalog, finder)
  return finder
}
