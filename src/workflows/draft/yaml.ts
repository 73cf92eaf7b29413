import { isAlias, isMap, isNode, isScalar, isSeq, type Node, type Scalar, visit, type YAMLError } from 'yaml'
import { FlowjigError } from '../../core/errors.ts'
import { checkExtent, maxDepth, tooDeep } from '../../platform/limits.ts'
import { checkYamlLength, parseBounded } from '../../platform/yaml.ts'
import { maxAliased } from './limits.ts'
import { mask, maskLine, maskRunOns, unmask } from './mask.ts'
import type { Span, Spot } from './spots.ts'
import { Literal, literalTag } from './values.ts'

export interface Parsed {
  value: unknown
  root: Spot
  problems: (Span & { message: string })[]
  /** The syntax is too broken for `value` to be trusted. */
  broken: boolean
}

const advice: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  BAD_INDENT: 'Check the indentation, and that each bracket and quote is closed.',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and quote text that holds ": ".',
  BLOCK_IN_FLOW: 'Inside { } and [ ], quote text that holds ": ".',
  MULTILINE_IMPLICIT_KEY: 'Write text of several lines as a block: "key: |", then the lines, indented.',
  MULTIPLE_DOCS: 'A file holds one draft.',
  BAD_DQ_ESCAPE: "Text with backslashes is easiest in 'single quotes' or in a | block.",
}

interface Attempt {
  masked: string
  contents: Node | null
  errors: Pick<YAMLError, 'code' | 'message' | 'pos'>[]
}

function attempt(masked: string): Attempt {
  // The library's own check for repeated keys takes quadratic time.
  const { contents, errors, warnings } = parseBounded(masked, 'The draft', { uniqueKeys: false })
  const tags = warnings.filter(({ code, pos }) => code === 'TAG_RESOLVE_FAILED' && masked.slice(...pos) !== literalTag)
  const found: Attempt['errors'] = [...errors, ...tags]
  if (found.length === 0 && /: \{\{/.test(masked)) {
    visit(contents, {
      Map(key, { range }) {
        const [start = 0, end = 0] = range ?? []
        if (key === 'key') found.push({ code: 'MULTILINE_IMPLICIT_KEY', message: 'This is no key', pos: [start, end] })
      },
    })
  }
  return { masked, contents, errors: found }
}

/** Parses, and gives each line that YAML refuses one more chance as plain text. */
function parse(text: string): Attempt {
  let result = attempt(mask(text))
  // One bad line can hide the next from the parser, hence the passes.
  for (let pass = 0; pass < 8 && result.errors.length > 0 && !/^\s*[{[]/.test(text); pass++) {
    const refused = result.errors.map(({ pos }) => pos[0]).sort((a, b) => b - a)
    let masked = maskRunOns(result.masked, refused.slice(-100))
    if (masked === result.masked) {
      masked = masked.replace(/.+/g, (line, start: number) => {
        while ((refused.at(-1) ?? start) < start) refused.pop()
        return (refused.at(-1) ?? Number.POSITIVE_INFINITY) <= start + line.length ? maskLine(line) : line
      })
    }
    if (masked === result.masked) break
    result = attempt(masked)
  }
  return result
}

/** The first error of each line: the rest follow from it. */
function explained(errors: Attempt['errors'], text: string, offset: number): Parsed['problems'] {
  const lines = new Set<number>()
  return errors.slice(0, 50).flatMap(({ code, message, pos: [start, end] }) => {
    const line = text.lastIndexOf('\n', start - 1) + 1
    if (lines.has(line)) return []
    lines.add(line)
    const spaced = /^[^\n]*?(^|:) *\u00a0/.test(text.slice(line, line + 200))
    const cause = text[line] === '\t' ? 'TAB_AS_INDENT' : code
    const hint = spaced ? 'This line has a no-break space where a plain one must be.' : (advice[cause] ?? '')
    return {
      message: `${unmask(message).replace(/;.*/, '')}. ${hint}`.trim(),
      start: start + offset,
      end: end + offset,
    }
  })
}

/** Phone numbers, codes with leading zeros and long ids would lose digits as numbers. */
function scalarValue({ value, source = '', tag, type }: Scalar): unknown {
  if (tag === literalTag && type === 'PLAIN' && /^(null|true|false|-?(0|[1-9]\d*)(\.\d+)?(e[+-]\d+)?)$/.test(source))
    return JSON.parse(source)
  if (typeof value === 'string') return unmask(value)
  if (typeof value !== 'number') return value
  const lossy = /^(\+|0[\dxo])/.test(source) || (/^[\d.-]{16,}$/.test(source) && String(value) !== source)
  return lossy || !Number.isFinite(value) ? source : value
}

/** Reads YAML as people and models write it, into plain values and the spots where they stand in a larger text. */
export function parseYaml(text: string, offset = 0): Parsed {
  checkYamlLength(text, 'The draft')
  const { contents, errors, masked } = parse(text)
  const problems = explained(errors, text, offset)
  const anchors = new Map<string, Node>()
  let aliased = 0

  function spanOf(node: unknown): Span {
    let [start, end] = (isNode(node) && node.range) || [0, 0]
    while (end > start && /\s/.test(text.charAt(end - 1))) end--
    return { start: start + offset, end: end + offset }
  }

  function read(node: unknown, spot: Spot, depth: number, copy: boolean): unknown {
    if (depth > maxDepth) throw tooDeep('The workflow')
    if (copy && ++aliased > maxAliased) {
      throw new FlowjigError('limit', `The draft's aliases stand for more than ${maxAliased} values.`)
    }
    if (isAlias(node)) {
      const target = anchors.get(node.source)
      // With no such anchor it is text that starts with a star, such as a cron line.
      return target ? read(target, { ...spot }, depth + 1, true) : unmask(`*${node.source}`)
    }
    if (!isNode(node)) return null
    if (node.anchor) anchors.set(node.anchor, node)
    // YAML would fold lines of arrows that lack their `|` into one.
    if (depth === 1 && isScalar(node) && node.type === 'PLAIN' && /->.* .*->/.test(String(node.value).slice(0, 500))) {
      return text.slice(spot.start - offset, spot.end - offset)
    }
    const value = isScalar(node) ? scalarValue(node) : readParts(node, spot, depth + 1, copy)
    return node.tag === literalTag ? new Literal(value) : value
  }

  function readParts(node: Node, spot: Spot, depth: number, copy: boolean): unknown {
    const parts = new Map<string, Spot>()
    Object.assign(spot, { parts, flow: (isMap(node) || isSeq(node)) && node.flow })
    const part = (name: string, item: unknown, key?: Span) => {
      const inner = { ...(isNode(item) || !key ? spanOf(item) : { start: key.end, end: key.end }), key }
      parts.set(name, inner)
      const value = read(item, inner, depth, copy)
      // The library's range of an indented map runs on over the comment after it.
      if (!spot.flow) spot.end = inner.end
      return value
    }
    if (isSeq(node)) return node.items.map((item, index) => part(String(index), item))
    const entries: [string, unknown][] = []
    const merged: [string, unknown][] = []
    for (const { key, value } of isMap(node) ? node.items : []) {
      const span = spanOf(key)
      const name = unmask(isScalar(key) ? (key.source ?? '') : masked.slice(span.start - offset, span.end - offset))
      const complain = (message: string) => copy || problems.push({ ...span, message })
      if (parts.has(name)) complain(`"${name}" is written twice here. Give each its own name.`)
      else if (spot.flow && !value) complain(`"${name}" has no value. Inside { }, quote text that holds a comma.`)
      else if (name === '<<' && isAlias(value)) merged.push(...Object.entries(part(name, value, span) ?? {}))
      else entries.push([name, part(name, value, span)])
    }
    return Object.fromEntries([...merged, ...entries])
  }

  const root = spanOf(contents)
  const value = errors.length > 0 ? null : read(contents, root, 0, false)
  if (aliased > 0) checkExtent(value, 'The draft')
  return { value, root, problems, broken: errors.length > 0 }
}
