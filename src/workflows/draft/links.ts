import type { Catalog } from '../catalog/catalog.ts'
import { didYouMean, quote, spelling } from '../rules/suggest.ts'
import type { Link, WorkflowNode } from '../workflow.ts'
import { maxPort } from './limits.ts'
import { isFields } from './values.ts'

const arrow = /("(?:[^"\\]|\\.)*"?)|(-?->|→|=>)/g
const comma = /("(?:[^"\\]|\\.)*"?)|(,)/g

/** Splits at a separator, but not inside double quotes. */
function split(text: string, pattern: RegExp): string[] {
  const cuts = [...text.matchAll(pattern)].filter((found) => found[2])
  const starts = [0, ...cuts.map((found) => found.index + found[0].length)]
  return starts.map((start, index) => text.slice(start, cuts[index]?.index).trim())
}

interface End {
  name: string
  /** As written after the name. */
  output?: string
  input?: number
}

/** Reads and spells the ends of links, such as `Check.true` and `Merge.input2`, among one workflow's nodes. */
export class Ends {
  readonly #nodes: Map<string, WorkflowNode>
  readonly #catalog: Catalog
  #misses = 0

  constructor(nodes: WorkflowNode[], catalog: Catalog) {
    this.#nodes = new Map(nodes.map((node) => [node.name, node]))
    this.#catalog = catalog
  }

  /** The links of one line. Naming a node's `error` or `fallback` output switches that output on. */
  read(line: string, comspelling: (message: string) => void): Link[] {
    const steps = split(line, arrow).map((step) => this.#step(step, comspelling))
    return steps.slice(1).flatMap((targets, index) =>
      (steps[index] ?? []).flatMap((from) => {
        const port = this.#output(from, comspelling)
        return port ? targets.map((to) => ({ from: from.name, ...port, to: to.name, input: to.input ?? 0 })) : []
      }),
    )
  }

  /** A node with the input that a link enters by and the output that the next one leaves by. */
  spell(name: string, entering?: Link, leaving?: Link): string {
    const suffix = (entering?.input ? `.input${entering.input + 1}` : '') + (leaving ? this.#label(leaving) : '')
    const bare =
      /^[^\s"#-]/.test(name) && !/[\n\r"]|->|→|=>|,| #|\s$/.test(name) && this.#end(name + suffix)?.name === name
    return (bare ? name : JSON.stringify(name)) + suffix
  }

  /** The output that a link leaves by, where its node has several. */
  outputOf(link: Link): string {
    return this.#label(link).slice(1)
  }

  #ports(name: string) {
    const node = this.#nodes.get(name)
    return node && this.#catalog.node(node.type, node.typeVersion)?.outputs(node.parameters ?? {}, node.onError)
  }

  #labels(name: string): string[] | undefined {
    return this.#ports(name)?.flatMap(({ type, displayName = '' }) => (type === 'main' ? [displayName] : []))
  }

  #label({ from, output, type }: Link): string {
    if (type !== 'main') return `.${type}${output || ''}`
    const labels = this.#labels(from)
    if (output === 0 && (labels === undefined || labels.length === 1)) return ''
    const label = (labels?.[output] ?? '').replace(/^(Success|Error|Fallback)$/, (word) => word.toLowerCase())
    const usable = /^(?!ai_|input ?\d)[a-z](?:[\w ]*\w)?$/i.test(label)
    return `.${usable && labels?.map(spelling).indexOf(spelling(label)) === output ? label : output}`
  }

  #step(text: string, comspelling: (message: string) => void): End[] {
    const whole = this.#nodes.has(text) ? [text] : split(text.replace(/^\[(.*)\]$/, '$1'), comma)
    const ends = whole.map((each) => this.#end(each))
    const unsplit = ends.includes(undefined) ? this.#end(text) : undefined
    if (unsplit && !unsplit.output?.includes(',')) return [unsplit]
    for (const each of whole.filter((_, index) => !ends[index])) comspelling(this.#missing(each))
    return ends.filter((end) => end !== undefined)
  }

  #missing(text: string): string {
    if (!text) return 'An arrow needs a node on each side.'
    // A suggestion looks at every node, so a draft with countless mistakes gets only the first few.
    const hint = this.#misses++ < 20 ? didYouMean(text, this.#nodes.keys()) : ''
    return `There is no node ${quote(text)}.${hint}`
  }

  #end(text: string): End | undefined {
    if (this.#nodes.has(text)) return { name: text }
    const quoted = /^"(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*"|^'[^']*'/i.exec(text)?.[0]
    const cut =
      quoted?.length ??
      [...text.slice(0, 1000).matchAll(/[.:[]| ?\(/g)].findLast(({ index }) => this.#nodes.has(text.slice(0, index)))
        ?.index
    const name = quoted?.startsWith('"')
      ? JSON.parse(quoted.replace(/\t/g, '\\t'))
      : (quoted?.slice(1, -1) ?? text.slice(0, cut))
    if (!this.#nodes.has(name)) return undefined
    const rest = text.slice(cut).replace(/^ ?[([](.*)[)\]]$/, '.$1')
    const [, input, output] = /^(?:[.:]input ?(\d{1,3})\b)?[.:]? ?(.*)$/i.exec(rest) ?? []
    return { name, output: output || undefined, input: input ? Math.max(0, Number(input) - 1) : undefined }
  }

  #output(
    { name, output = '' }: End,
    comspelling: (message: string) => void,
  ): Pick<Link, 'type' | 'output'> | undefined {
    const [, kind, index] = /^(ai_[a-zA-Z]+)(\d{0,3})$/.exec(output) ?? []
    if (kind) return { type: kind, output: Number(index) }
    if (!output) {
      const ports = this.#ports(name)
      // A sub-node has no main output, so an arrow from it can only attach it.
      return { type: ports?.some(({ type }) => type === 'main') ? 'main' : (ports?.[0]?.type ?? 'main'), output: 0 }
    }
    const find = () => this.#labels(name)?.map(spelling).indexOf(spelling(output)) ?? -1
    const number = /^\d+$/.test(output) && Number(output) <= maxPort ? Number(output) : -1
    const isLabel = number >= (this.#labels(name)?.length ?? 0) && find() >= 0
    if (number >= 0 && !isLabel) return { type: 'main', output: number }
    const node = this.#nodes.get(name)
    if (node && find() < 0) switchOn(node, spelling(output))
    if (find() >= 0) return { type: 'main', output: find() }
    const labels = this.#labels(name)?.map((label, at) => label || at)
    if (spelling(output) === 'success' || (!labels && spelling(output) === 'error')) {
      return { type: 'main', output: Number(spelling(output) === 'error') }
    }
    comspelling(
      `"${name}" has no output "${output}". ${labels ? `It has: ${labels.join(', ')}.` : 'Number it, from 0.'}`,
    )
    return undefined
  }
}

function switchOn(node: WorkflowNode, output: string): void {
  if (output === 'error') node.onError ??= 'continueErrorOutput'
  if (output === 'fallback' && node.type === 'n8n-nodes-base.switch' && node.typeVersion >= 3) {
    const { options } = node.parameters
    node.parameters = { ...node.parameters, options: { fallbackOutput: 'extra', ...(isFields(options) && options) } }
  }
}

/** Writes links as few lines of arrows, with each node's links in the order given. */
export function linkLines(links: Link[], ends: Ends): string[] {
  const fans = new Map<string, Link[][]>()
  for (const link of links) {
    const own = fans.get(link.from) ?? []
    fans.set(link.from, own)
    const last = own.at(-1)
    if (last?.[0]?.output === link.output && last[0].type === link.type) last.push(link)
    else own.push([link])
  }
  const fed = new Set(links.map(({ to }) => to))
  const sources = [...fans.keys()]
  const waiting = [...sources.filter((name) => !fed.has(name)), ...sources].reverse()
  const lines: string[] = []
  for (let start = waiting.pop(); start !== undefined; start = waiting.pop()) {
    let line = ''
    let entering: Link | undefined
    const later: string[] = []
    for (let name: string = start, fan = fans.get(name)?.shift(); fan?.[0]; fan = fans.get(name)?.shift()) {
      line += `${ends.spell(name, entering, fan[0])} -> `
      later.unshift(name)
      ;[entering, name] = [fan[0], fan[0].to]
      if (fan.length === 1 && line.length < 160 && fans.get(name)?.length) continue
      lines.push(line + fan.map((link) => ends.spell(link.to, link)).join(', '))
      waiting.push(...later.reverse(), ...fan.map(({ to }) => to).reverse())
      break
    }
  }
  return lines
}
