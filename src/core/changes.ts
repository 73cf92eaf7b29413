import { EventEmitter } from 'node:events'
import { service } from './services.ts'

export type List = 'tools' | 'resources' | 'prompts'

/** `emit('list', 'tools')` tells every host of this workspace that the list has changed. */
export const changes = service(() => new EventEmitter<{ list: [List] }>().setMaxListeners(0))
