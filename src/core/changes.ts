import { EventEmitter } from 'node:events'
import type { Payload } from './host.ts'
import { service } from './services.ts'

export type List = 'tools' | 'resources' | 'prompts'

interface Changes {
  /** That list has changed. Every host of this workspace is told. */
  list: [List]
  /** A resource has changed. The hosts that subscribed to it are told. */
  resource: [Payload & { uri: string }]
  /** A notification for one session, outside any call. */
  notice: [session: string, method: string, params: Payload]
}

export const changes = service(() => new EventEmitter<Changes>().setMaxListeners(0))
