import { isDeepStrictEqual } from 'node:util'
import type { Catalog } from '../catalog/catalog.ts'
import { type Link, linksOf, type Workflow } from '../workflow.ts'
import { type Compiled, compileDraft, linkId } from './compile.ts'
import { Ends, linkLines } from './links.ts'
import { printInline, printYaml } from './print.ts'
import { type Origin, type Span, type Spot, spanAt } from './spots.ts'
import { type Fields, isFields } from './values.ts'
import { draftOf, sortLinks, writeDraft } from './write.ts'
import { parseYaml } from './yaml.ts'

type Splice = Span & { text: string }

function spliced(text: string, splices: Splice[], { start, end }: Span = { start: 0, end: text.length }): string {
  let result = ''
  let done = start
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(done, splice.start) + splice.text
    done = Math.max(done, splice.end)
  }
  return result + text.slice(done, end)
}

const lineStart = (text: string, at: number) => text.lastIndexOf('\n', at - 1) + 1
const lineEnd = (text: string, at: number) => (text.includes('\n', at) ? text.indexOf('\n', at) : text.length)

/** Carries the difference between two values of a draft into its text, touching no more than differs. */
class Patcher {
  readonly #text: string
  /** The entries to write anew, as their text is too unlike what the writer would give. */
  readonly #whole: Set<Spot | undefined>

  constructor(text: string, whole: Set<Spot | undefined>) {
    this.#text = text
    this.#whole = whole
  }

  /** Undefined where the value must be written anew. */
  inside(spot: Spot, before: unknown, after: unknown): Splice[] | undefined {
    const parts = [...(spot.parts?.values() ?? [])]
    if (this.#whole.has(spot) || !parts[0]) return undefined
    if (isFields(before) && isFields(after) && parts[0].key) return this.#map(spot, before, after)
    if (!Array.isArray(before) || !Array.isArray(after) || parts[0].key) return undefined
    if (before.length !== parts.length || after.length !== parts.length) return undefined
    const items = parts.map((part, at) =>
      isDeepStrictEqual(before[at], after[at]) ? [] : this.inside(part, before[at], after[at]),
    )
    return items.every((item) => item !== undefined) ? items.flat() : undefined
  }

  #entry(key: string, value: unknown, at: Span, inline: boolean | undefined): string {
    if (inline) return printInline(key, value)
    const margin = ' '.repeat(at.start - lineStart(this.#text, at.start))
    return printYaml({ [key]: value })
      .slice(0, -1)
      .replace(/\n(?=.)/g, `\n${margin}`)
  }

  #map(spot: Spot, before: Fields, after: Fields): Splice[] {
    const text = this.#text
    const parts = spot.parts ?? new Map<string, Spot>()
    const changed = (key: string) => !isDeepStrictEqual(before[key], after[key])
    const added = Object.keys(after).filter((key) => after[key] !== undefined && changed(key) && !parts.has(key))
    const splices: Splice[] = []
    const pieces: string[] = []
    let last: Span = spot
    for (const [key, part] of parts) {
      const span = { start: part.key?.start ?? part.start, end: part.end }
      last = span
      // A key that goes as another comes was renamed.
      const name = after[key] === undefined && changed(key) ? added.shift() : key
      if (name === undefined) {
        const start = lineStart(text, span.start)
        const alone = text.slice(start, span.start).trim() === ''
        splices.push({ start: alone ? start : span.start, end: lineEnd(text, span.end) + Number(alone), text: '' })
        continue
      }
      const same = isDeepStrictEqual(before[key], after[name]) && !this.#whole.has(part)
      const inner = same ? [] : this.inside(part, before[key], after[name])
      const commented = text.slice(span.end, lineEnd(text, span.end)).trim() !== ''
      const renaming = name !== key && part.key ? [{ ...part.key, text: printInline(name, 0).slice(0, -3) }] : []
      const own = inner
        ? [...renaming, ...inner]
        : [{ ...span, text: this.#entry(name, after[name], span, spot.flow || commented) }]
      splices.push(...own)
      if (spot.flow) pieces.push(spliced(text, own, span))
    }
    const entries = added.map((key) => this.#entry(key, after[key], last, spot.flow))
    if (spot.flow) {
      const sameKeys = entries.length === 0 && pieces.length === parts.size
      return sameKeys
        ? splices
        : [{ start: spot.start, end: spot.end, text: `{${[...pieces, ...entries].join(', ')}}` }]
    }
    const margin = ' '.repeat(last.start - lineStart(text, last.start))
    const end = lineEnd(text, last.end) + 1
    return [...splices, { start: end, end, text: entries.map((entry) => `${margin}${entry}\n`).join('') }]
  }
}

/** Rewrites the lines of arrows that lost a link, and adds new links beside their source or at the end. */
function relinked(text: string, root: Spot, old: Compiled, changed: Workflow, catalog: Catalog): Splice[] {
  const kept = new Set(linksOf(changed.connections).map(linkId))
  const had = new Set(old.links.map(linkId))
  let fresh = sortLinks(changed).arrows.filter((link) => !had.has(linkId(link)))
  const lines = new Map<Origin, Link[]>()
  for (const { origin, ...link } of old.links) if (origin.line) lines.set(origin, [...(lines.get(origin) ?? []), link])
  const ends = new Ends(changed.nodes, catalog)
  return [...lines].flatMap(([origin, links], index) => {
    const left = links.filter((link) => kept.has(linkId(link)))
    const broken = left.length < links.length
    const joining = fresh.filter(
      ({ from }) => index === lines.size - 1 || (broken && links.some((link) => link.from === from)),
    )
    fresh = fresh.filter((link) => !joining.includes(link))
    if (!broken && joining.length === 0) return []
    const span = spanAt(origin, root, text)
    const [start, end] = [lineStart(text, span.start), lineEnd(text, span.end) + 1]
    const margin = text.slice(start, span.start)
    const turn = ({ from }: Link) => links.findIndex((link) => link.from === from) >>> 0
    const written = linkLines(
      [...(broken ? left : []), ...joining].sort((a, b) => turn(a) - turn(b)),
      ends,
    )
    if (broken && written.length > 0) return [{ ...span, text: written.join(`\n${margin}`) }]
    return [{ start: broken ? start : end, end, text: written.map((line) => `${margin}${line}\n`).join('') }]
  })
}

/** A draft's text for a changed workflow. Comments, and all that did not change, stay as they were written. */
export function rewriteDraft(original: string, changed: Workflow, catalog: Catalog): string {
  const crlf = original.includes('\r\n')
  const text = original.replaceAll('\r\n', '\n').replace(/(?<!\n)$/, '\n')
  const { value, root } = parseYaml(text)
  const old = compileDraft(value, catalog)
  const [before, after] = [draftOf(old.workflow, catalog), draftOf(changed, catalog)]
  if (isDeepStrictEqual(before, after)) return original
  const linkSet = ({ connections }: Workflow) => linksOf(connections).map(linkId).sort()

  // Each try is compiled again, and whatever came out wrong is written anew in the next.
  const whole = new Set<Spot | undefined>()
  const nodes = root.parts?.get('nodes')
  let byLine = old.links.some(({ origin }) => origin.line)
  for (let attempt = 0; attempt < 3; attempt++) {
    const splices =
      new Patcher(text, whole).inside(root, byLine ? { ...before, links: after.links } : before, after) ?? []
    const result = spliced(text, [...(byLine ? relinked(text, root, old, changed, catalog) : []), ...splices])
    const parsed = parseYaml(result)
    const compiled = compileDraft(parsed.value, catalog)
    const got = draftOf(compiled.workflow, catalog)
    const linked = isDeepStrictEqual(linkSet(compiled.workflow), linkSet(changed))
    const sound = !parsed.broken && compiled.problems.length <= old.problems.length
    if (sound && linked && isDeepStrictEqual({ ...got, links: '' }, { ...after, links: '' })) {
      return crlf ? result.replaceAll('\n', '\r\n') : result
    }
    byLine &&= linked
    for (const [name, spot] of nodes?.parts ?? []) {
      const touched = !isDeepStrictEqual(before.nodes[name], after.nodes[name])
      if (touched && !isDeepStrictEqual(got.nodes[name], after.nodes[name])) whole.add(spot)
    }
  }
  return writeDraft(changed, catalog)
}
