import { findSecrets, isPlaceholder, isSecretKey } from '../../platform/secrets.ts'
import type { Macro } from '../format.ts'
import { placeSteps } from '../outline.ts'
import type { Issue } from '../shapes.ts'
import { readString } from '../values/syntax.ts'
import { issueAt } from './structure.ts'

/** Whether a string, under this key, is or holds a secret and does not merely refer to one. */
export function holdsSecret(text: string, key: string): boolean {
  if (readString(text)) return !text.startsWith('@') && findSecrets(text.replace(/\{\{.*?\}\}/gs, ' ')).length > 0
  return (isSecretKey(key) && !isPlaceholder(text)) || findSecrets(text).length > 0
}

function secretKeys(value: unknown, key: string): string[] {
  if (typeof value === 'string') return holdsSecret(value, key) ? [key] : []
  if (typeof value !== 'object' || value === null) return []
  const inherits = (name: string) => Array.isArray(value) || name === '$literal' || name === 'default'
  return Object.entries(value).flatMap(([name, item]) => secretKeys(item, inherits(name) ? key : name))
}

const advice = (key: string) => `"${key}" holds a secret. Make it an input with writeOnly: true and no default.`

export function checkSecrets({ steps, ...rest }: Macro): Issue[] {
  return [
    ...secretKeys(rest, '').map((key): Issue => ({ severity: 'warning', message: advice(key) })),
    ...placeSteps(steps).flatMap((placed) => {
      const { steps: _, else: __, switch: ___, ...own } = placed.step
      return secretKeys(own, '').map((key) => issueAt(placed, advice(key), 'warning'))
    }),
  ]
}
