import { createHash } from 'node:crypto'

/** SHA-256 in hex, or its first `length` digits. */
export const sha256 = (data: string | Uint8Array, length?: number): string =>
  createHash('sha256').update(data).digest('hex').slice(0, length)
