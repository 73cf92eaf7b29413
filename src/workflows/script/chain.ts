import type { Expression, Identifier, Literal } from 'acorn'

const head = /\s*(\$\w*)/y
const step = /\.([A-Za-z_$][\w$]*)|\[('[^'\\\r\n]*'|"[^"\\\r\n]*"|0|[1-9]\d*)\]|\(('[^'\\\r\n]*'|"[^"\\\r\n]*")?\)/y

const identifier = (name: string, end: number): Identifier => ({
  type: 'Identifier',
  start: end - name.length,
  end,
  name,
})

function literal(raw: string, end: number): Literal {
  const value = raw[0] === '"' || raw[0] === "'" ? raw.slice(1, -1) : Number(raw)
  return { type: 'Literal', start: end - raw.length, end, value, raw }
}

/**
 * The tree of a plain chain such as `$('A').item.json['b c'][0]`, just as the parser gives it, or undefined for
 * anything else. Three in four expressions are such chains, and starting a parser for each is most of their cost.
 */
export function parseChain(source: string): Expression | undefined {
  head.lastIndex = 0
  const name = head.exec(source)?.[1]
  if (name === undefined) return undefined
  let tree: Expression = identifier(name, head.lastIndex)
  const { start } = tree
  step.lastIndex = tree.end
  for (let found = step.exec(source); found; found = step.exec(source)) {
    const end = step.lastIndex
    const key = found[1] === undefined ? found[2] && literal(found[2], end - 1) : identifier(found[1], end)
    tree = key
      ? { type: 'MemberExpression', start, end, object: tree, property: key, computed: !found[1], optional: false }
      : {
          type: 'CallExpression',
          start,
          end,
          callee: tree,
          arguments: found[3] ? [literal(found[3], end - 1)] : [],
          optional: false,
        }
  }
  return source.slice(tree.end).trim() === '' ? tree : undefined
}
