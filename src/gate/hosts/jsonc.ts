import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser'
import { messageOf } from '../../core/errors.ts'
import { readJson } from '../../platform/json.ts'

// jsonc-parser's own `modify` reformats the lines around an edit. These edits touch no byte but their own, and
// `remove` is the exact inverse of `insert`.

export type JsonPath = (string | number)[]

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n')

const splice = (text: string, from: number, to: number, put = '') => text.slice(0, from) + put + text.slice(to)
const endOf = ({ offset, length }: Node) => offset + length

function nodeAt(text: string, path: JsonPath): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true })
  return root && findNodeAtLocation(root, path)
}

export function valueAt(text: string, path: JsonPath): unknown {
  try {
    return path.reduce((value, key) => Object(value)[key], readJson(text, 'it', { comments: true }))
  } catch (cause) {
    // A clause, for the message that names the file.
    throw new Error(messageOf(cause).replace(/\.$/, ''), { cause })
  }
}

/** Puts a value first in its object, or in its list if the path ends in 0. Missing parents are made. */
export function insert(text: string, path: JsonPath, value: unknown): string {
  const [parents, key] = [path.slice(0, -1), path.at(-1)]
  const listed = typeof key === 'number'
  const parent = nodeAt(text, parents)
  if (!parent) return insert(text, parents, listed ? [value] : { [String(key)]: value })
  if (parent.type !== (listed ? 'array' : 'object')) {
    throw new Error(`${parents.join('.') || 'its content'} is not ${listed ? 'a list' : 'an object'}`)
  }
  const step = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  '
  const margin = text.slice(text.lastIndexOf('\n', parent.offset) + 1).match(/^[ \t]*/)?.[0] ?? ''
  const first = parent.children?.[0]
  const onLines = text.slice(parent.offset, first?.offset ?? endOf(parent)).includes('\n')
  const newLine = lineEndOf(text) + margin + (onLines ? step : '')
  const written =
    (listed ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, step).replaceAll('\n', newLine)
  return splice(text, parent.offset + 1, parent.offset + 1, (onLines ? newLine : '') + written + (first ? ',' : ''))
}

/** Sets a string or a number. */
export function set(text: string, path: JsonPath, value: string | number): string {
  const node = nodeAt(text, path)
  if (!node) return insert(text, path, value)
  return node.value === value ? text : splice(text, node.offset, endOf(node), JSON.stringify(value))
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** Takes a value out, and with it each parent that `insert` made for it. */
export function remove(text: string, path: JsonPath): string {
  const found = nodeAt(text, path)
  const node = found?.parent?.type === 'property' ? found.parent : found
  const siblings = node?.parent?.children
  if (!node || !siblings) return text
  const start = text.slice(0, node.offset).trimEnd().length
  // The line end that closes a comment stays, unless another follows.
  const commented = /\/\/[^\n"]*$/.test(text.slice(0, start)) && !/^,?\r?\n/.test(text.slice(endOf(node)))
  const cuts = [[commented ? node.offset : start, endOf(node)]]
  const comma = commaAfter(text, node) ?? commaAfter(text, siblings[siblings.indexOf(node) - 1])
  if (comma !== undefined) cuts.push([comma, comma + 1])
  const rest = cuts.sort(([a = 0], [b = 0]) => b - a).reduce((left, [from = 0, to = 0]) => splice(left, from, to), text)
  const parent = nodeAt(rest, path.slice(0, -1))
  const made = parent && /^.\r?\n\s*.$/.test(rest.slice(parent.offset, endOf(parent)))
  return made ? remove(rest, path.slice(0, -1)) : rest
}
