/*
 * Text that YAML would misread is hidden from it: each troublesome character is swapped for one of Unicode's
 * noncharacters, and back after parsing. Lengths stay the same, so every position stays true.
 */
const troublesome = `{}[],:#&*!|>%@\`?-'"\n\r`
const base = 0xfdd0

const hide = (text: string, pattern: RegExp) =>
  text.replace(pattern, (found) => String.fromCharCode(base + troublesome.indexOf(found)))

export const unmask = (text: string): string =>
  text.replace(/[\ufdd0-\ufde4]/g, (found) => troublesome.charAt(found.charCodeAt(0) - base))

const expressions = /\{\{(?:(?!\{\{|\}\}).)*\}\}/g
/** A `#` with a word straight after it, in the middle of a value, is a channel or a number and not a comment. */
const hashes = /(?<=[^\s"'\]}] {1,8}|["'\]}], )#(?=[^\s#])/g

/** Hides `{{ … }}` and the `#` of `#general`. */
export const mask = (text: string): string =>
  hide(
    text.replace(expressions, (found) => hide(found, /[{}[\],:#]/g)),
    hashes,
  )

const everything = /[{}[\],:#&*!|>%@`?\-'"]/g
const maskedExpressions = /\ufdd0\ufdd0.*?\ufdd1\ufdd1/g
const keyOrDash = /^ *(?:(?:- +)?(?:[^\s'"{[:#-][^:]*|"[^"]*"|'[^']*'): +|- +)(?=\S)/

/** Makes a line that YAML refused into plain text: quotes inside quotes, `a: b: c`, or a leading `*`, `@` or `[`. */
export function maskLine(line: string): string {
  const head = keyOrDash.exec(line)?.[0]
  if (head === undefined) return line
  const value = line
    .slice(head.length)
    .replace(/\s#\s.*/s, '')
    .trimEnd()
  const tail = line.slice(head.length + value.length)
  const quoted = /^(["']).*\1$/.test(value)
  if (quoted)
    return `${head}${value[0]}${hide(value.slice(1, -1), value[0] === '"' ? /(?<!\\)"/g : /'/g)}${value[0]}${tail}`
  if (/^\{|^\[.*[\],]$|^\[$/.test(value)) return line.replace(maskedExpressions, (found) => hide(found, /'|(?<!\\)"/g))
  const unclosed = /^(["'])(?!.*\1)/.test(value)
  return unclosed || /^[|>][-+\d]*$/.test(value) ? line : `${head}${hide(value, everything)}${tail}`
}

/** Makes one line of each unquoted `{{ }}` that runs over several and has an error at one of these places. */
export function maskRunOns(text: string, errors: number[]): string {
  return text.replace(/(?<=: )=?\{\{(?:(?!\{\{)[\s\S])*?\}\}/g, (found, start: number) =>
    errors.some((at) => at >= start && at <= start + found.length) ? hide(hide(found, everything), /[\r\n]/g) : found,
  )
}
