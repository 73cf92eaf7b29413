import type { Fix } from './rule.ts'
import { quote } from './suggest.ts'

type Holder = Record<string | number, unknown>

/** Plain assignment would not do for a key such as `__proto__`. */
export function put(holder: object, key: string | number, value: unknown): void {
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true })
}

export const setTo = (holder: object, key: string | number, value: unknown, message?: string): Fix => ({
  message: message ?? `Set ${typeof key === 'string' ? key : 'it'} to ${quote(value)}.`,
  apply: () => put(holder, key, value),
})

/** There is no fix where the new key is taken. */
export function renameKey(holder: Holder, from: string, to: string | undefined): Fix | undefined {
  if (to === undefined || Object.hasOwn(holder, to)) return undefined
  return {
    message: `Renamed ${quote(from)} to ${quote(to)}.`,
    claims: [holder, to],
    apply() {
      put(holder, to, holder[from])
      delete holder[from]
    },
  }
}

/** Moves a key to a path of one or two steps below `target`, unless something stands there. */
export function moveKey(holder: Holder, key: string, target: Holder, to: string[], where: string): Fix | undefined {
  const [name = '', inner] = to.toReversed()
  const existing = inner === undefined ? target : (target[inner] ?? {})
  if (typeof existing !== 'object' || Array.isArray(existing) || Object.hasOwn(existing, name)) return undefined
  return {
    message: `Moved ${quote(key)} to ${where}.`,
    claims: [target, to.join('.')],
    apply() {
      if (inner !== undefined) target[inner] ??= {}
      put(inner === undefined ? target : (target[inner] as Holder), name, holder[key])
      delete holder[key]
    },
  }
}
