import type { Port } from '../../catalog/description.ts'
import type { Node } from '../analysis.ts'

export const mainPorts = (ports: Port[] | undefined): Port[] | undefined => ports?.filter(({ type }) => type === 'main')

/** Whether there is a port of this kind, or undefined where the ports are unknown. */
export const hasPort = (ports: Port[] | undefined, type: string): boolean | undefined =>
  ports?.some((port) => port.type === type)

/** The one kind of AI attachment that a sub-node gives, such as `ai_memory`. Other nodes give none. */
export function giftOf({ outputs }: Node): string | undefined {
  const [first] = outputs ?? []
  return outputs?.length === 1 && first?.type !== 'main' ? first?.type : undefined
}

/** `0 (true), 1 (false)` */
export const portNames = (ports: Port[]): string[] =>
  ports.map(({ displayName }, at) => (displayName && displayName !== String(at) ? `${at} (${displayName})` : `${at}`))
