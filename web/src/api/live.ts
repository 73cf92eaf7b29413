import { useEffect, useState } from 'react'
import type { Activity } from '../../../src/surfaces/http/events.ts'
import { hasCode, readEvents, request } from './client.ts'
import { queries, refresh } from './hooks.ts'

const retryMs = 2000

/** These show every call, their own among them, which must not set off another read. */
const watchers = ['metrics', 'audit_list']

const asksN8n = (name: string) => /^(workflow|execution|local|tag|pack)_/.test(name)

function onActivity({ names, changed }: Activity): void {
  if (changed) refresh((name) => name !== 'identity' && (!asksN8n(name) || names.some(asksN8n)))
  else if (names.some((name) => !watchers.includes(name))) refresh((name) => watchers.includes(name))
}

async function listen(signal: AbortSignal, setLive: (live: boolean) => void): Promise<void> {
  for (let first = true; !signal.aborted; first = false) {
    try {
      await readEvents(await request('/events', { signal }), (event, data) => {
        if (event === 'activity') return onActivity(data as Activity)
        setLive(true)
        if (!first) refresh()
      })
    } catch (error) {
      if (hasCode(error, 'signed-out')) queries.invalidateQueries({ queryKey: ['identity'] })
    }
    if (!signal.aborted) setLive(false)
    await new Promise((resolve) => setTimeout(resolve, retryMs))
  }
}

/** Whether activity is being pushed. A hidden tab lets go, as a browser has only six connections to a server. */
export function useLive(): boolean {
  const [live, setLive] = useState(true)
  useEffect(() => {
    let listening: AbortController | undefined
    const follow = () => {
      listening?.abort()
      listening = new AbortController()
      if (!document.hidden) listen(listening.signal, setLive)
    }
    follow()
    document.addEventListener('visibilitychange', follow)
    return () => {
      listening?.abort()
      document.removeEventListener('visibilitychange', follow)
    }
  }, [])
  return live
}
