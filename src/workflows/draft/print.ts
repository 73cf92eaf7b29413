import { Document, type Node, Pair, Scalar, YAMLMap, YAMLSeq } from 'yaml'
import { isFields, Literal, literalTag } from './values.ts'

/** A map or list goes on one line up to this length, which takes fewer tokens than a line for each entry. */
const longestLine = 140

/** Some text fits on no shared line: several lines, and lone braces, which could pair up with a neighbour's. */
const lengthOf = (text: string) =>
  /[\n\r]/.test(text) || text.lastIndexOf('{{') > text.lastIndexOf('}}') ? Number.POSITIVE_INFINITY : text.length

function build(value: unknown, longest: number): { node: Node; length: number } {
  if (value instanceof Literal) {
    const built = build(value.value, longest)
    if (typeof value.value === 'string' && !value.value.includes('\n')) (built.node as Scalar).type = 'QUOTE_SINGLE'
    built.node.tag = literalTag
    return built
  }
  if (!isFields(value) && !Array.isArray(value)) {
    const text = String(value)
    const node = new Scalar(value ?? null)
    if (longest === Number.POSITIVE_INFINITY && text.includes('\n')) node.type = 'QUOTE_DOUBLE'
    return { node, length: lengthOf(text) }
  }
  const node = Array.isArray(value) ? new YAMLSeq() : new YAMLMap()
  let length = 2
  for (const [key, inner] of Object.entries(value)) {
    if (inner === undefined) continue
    const built = build(inner, longest)
    length += built.length + (node instanceof YAMLSeq ? 2 : lengthOf(key) + 4)
    if (node instanceof YAMLSeq) node.items.push(built.node)
    else node.items.push(new Pair(new Scalar(key), built.node))
  }
  node.flow = length <= longest
  return { node, length }
}

/** Standard YAML, with the first `open` levels never put on one line. */
export function printYaml(value: unknown, open = 1, longest = longestLine): string {
  const document = new Document()
  document.contents = build(value, longest).node
  const spread = (node: unknown, levels: number) => {
    if (levels === 0 || !(node instanceof YAMLMap)) return
    node.flow = false
    for (const pair of node.items) spread(pair.value, levels - 1)
  }
  spread(document.contents, open)
  return document.toString({
    lineWidth: 0,
    flowCollectionPadding: false,
    indentSeq: false,
    blockQuote: 'literal',
    doubleQuotedMinMultiLineLength: Number.POSITIVE_INFINITY,
  })
}

/** `key: value` on one line, whatever the value holds, as it may stand between braces. */
export const printInline = (key: string, value: unknown): string =>
  printYaml({ [key]: value }, 0, Number.POSITIVE_INFINITY)
    .trim()
    .slice(1, -1)
