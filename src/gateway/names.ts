import { sha256 } from '../platform/digest.ts'

/** Hosts allow 64 characters, and put up to 14 of their own in front: `mcp__flowjig__`. */
const maxLength = 50

const isSafe = (name: string) => /^[A-Za-z_][\w-]*$/.test(name) && name.length <= maxLength

/** A safe form that tells apart the names which would otherwise become one. */
function shorten(name: string, length: number): string {
  const letters = name.replace(/[^\w-]+/g, '_').replace(/^(?![A-Za-z])/, 'x')
  return `${letters.slice(0, length - 7)}_${sha256(name, 6)}`
}

/** The name by which macros know a tool. It can always be called, whatever name is listed. */
export const fullName = (upstream: string, name: string): string => `${upstream}__${name}`

/** What stands for an upstream's name where the full name would not do. */
export const shortPrefix = (upstream: string): string =>
  isSafe(upstream) && upstream.length <= 16 ? upstream : shorten(upstream, 16)

/** A name that every host accepts. It depends on these two alone, so it stays as upstreams come and go. */
export function listedName(upstream: string, name: string, prefix = true): string {
  if (!prefix) return isSafe(name) ? name : shorten(name, maxLength)
  if (isSafe(fullName(upstream, name))) return fullName(upstream, name)
  const head = shortPrefix(upstream)
  return fullName(head, isSafe(fullName(head, name)) ? name : shorten(name, maxLength - head.length - 2))
}

/** Whether a name fits one of these patterns, in which `*` stands for anything. */
export const matchesAny = (patterns: string[], name: string): boolean =>
  patterns.some((pattern) => {
    const parts = pattern.split('*').map((part) => part.replace(/\W/g, '\\$&'))
    return new RegExp(`^${parts.join('.*')}$`).test(name)
  })
