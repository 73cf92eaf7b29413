import type { CallRecord } from '../../core/capability.ts'
import { service } from '../../core/services.ts'

/** The recordings under way, by the connection whose calls each takes. */
export const recorders = service(
  () => new Map<string, { id: string; add(call: CallRecord): void; fault(): string | undefined }>(),
)
