import type { Scope } from '../../core/services.ts'
import { type Entry, transportOf } from '../config.ts'
import type { Link, LinkEvents } from './link.ts'

/** Loads the transport that an upstream needs, and no other. */
export async function linkOpener(scope: Scope, name: string, target: Entry): Promise<(events: LinkEvents) => Link> {
  const transport = transportOf(target)
  if (transport === 'stdio') {
    const { openStdio } = await import('./stdio.ts')
    return (events) => openStdio(target, events)
  }
  if (transport === 'ws') {
    const { openWebSocket } = await import('./websocket.ts')
    return (events) => openWebSocket(target, events)
  }
  const [{ openHttp, openSse }, { savedSignIn }] = await Promise.all([import('./http.ts'), import('../oauth.ts')])
  const access = {
    authProvider: savedSignIn(scope, name, target),
    advice: `Check its headers, or sign in with \`flowjig upstream login ${name}\`.`,
  }
  return (events) => (transport === 'sse' ? openSse : openHttp)(target, events, access)
}
