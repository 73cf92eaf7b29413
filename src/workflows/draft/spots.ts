import { type AnyNode, parseExpressionAt } from 'acorn'

export type Path = (string | number)[]

export interface Span {
  start: number
  end: number
}

/** Where a value stands in a text, and where its parts do. */
export interface Spot extends Span {
  key?: Span
  parts?: Map<string, Spot>
  /** Written with brackets or braces, not by indentation. */
  flow?: boolean
}

/** Lines and columns count from 1, and the end is just past the last character. */
export interface Position {
  line: number
  column: number
  endLine: number
  endColumn: number
}

/** The deepest spot on a path. A step that the text leaves out, as short forms do, is passed over. */
export const spotAt = (root: Spot, path: Path): Spot =>
  path.reduce<Spot>((spot, step) => {
    const nth = () => (typeof step === 'number' ? [...(spot.parts?.values() ?? [])][step] : undefined)
    return spot.parts?.get(String(step)) ?? nth() ?? spot
  }, root)

/** What a reader should look at: a plain value, or the key above a larger one. */
export const spanOf = (spot: Spot): Span => (spot.key && (spot.parts || spot.start === spot.end) ? spot.key : spot)

/** Where in the draft something was written: a path, and for a link the text of its line. */
export interface Origin {
  path: Path
  line?: string
}

/** Where a line of arrows, or the value at a path, stands. */
export function spanAt({ path, line }: Origin, root: Spot, text: string): Span {
  const spot = spotAt(root, path)
  for (let start = line ? text.indexOf(line, spot.start) : -1; line && start >= 0 && start < spot.end; ) {
    const end = start + line.length
    // "A -> B" is also a part of "A -> B2".
    const alone = start === spot.start || /(\n *|- |["'])$/.test(text.slice(Math.max(0, start - 40), start))
    if (alone && /^ *($|[\r\n"'#,\]])/.test(text.slice(end, end + 40))) return { start, end }
    start = text.indexOf(line, end)
  }
  return spanOf(spot)
}

export function positionsIn(text: string): (span: Span) => Position {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]
  const at = (offset: number) => {
    let [low, high] = [0, starts.length - 1]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if ((starts[middle] ?? 0) <= offset) low = middle
      else high = middle - 1
    }
    return [low + 1, offset - (starts[low] ?? 0) + 1] as const
  }
  return ({ start, end }) => {
    const [line, column] = at(start)
    const [endLine, endColumn] = at(end)
    return { line, column, endLine, endColumn }
  }
}

function spotOf(node: AnyNode, key?: Span): Spot {
  const spot: Spot = { start: node.start, end: node.end, key }
  if (node.type === 'ArrayExpression') {
    spot.parts = new Map(node.elements.flatMap((item, index) => (item ? [[String(index), spotOf(item)]] : [])))
  } else if (node.type === 'ObjectExpression') {
    spot.parts = new Map(
      node.properties.flatMap((entry) =>
        entry.type === 'Property' && entry.key.type === 'Literal'
          ? [[String(entry.key.value), spotOf(entry.value, entry.key)]]
          : [],
      ),
    )
  }
  return spot
}

/** The spots of the valid JSON at `start`. Under ES5's rules, which allow a repeated `__proto__` key as JSON does. */
export const jsonSpots = (text: string, start: number): Spot =>
  spotOf(parseExpressionAt(text.replace(/[\u2028\u2029]/g, ' '), start, { ecmaVersion: 5 }))
