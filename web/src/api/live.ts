import { useEffect, useState } from 'react'
import type { Activity } from '../../../src/surfaces/http/events.ts'
import { hasCode, readEvents, request } from './client.ts'
import { queries, refresh } from './hooks.ts'

const retryMs = 2000

/** These show every call, their own among them, which must not set off another read. */
const watchers = ['metrics', 'audit_list']

/** Reads that cost more than a look at the database, each with the calls that can change it. */
const costly = [
  { reads: /^(workflow|execution)_/, after: /^(workflow|execution|local|tag|pack)_/ },
  { reads: /^(upstream_search|macro_tool)$/, after: /^upstream_/ },
  { reads: /^skill_/, after: /^(skill|pack)_/ },
  { reads: /^gate_status$/, after: /^gate_/ },
  { reads: /^identity$/, after: /^token_/ },
]

function isStale(read: string, { names, changed }: Activity): boolean {
  if (watchers.includes(read)) return changed || names.some((name) => !watchers.includes(name))
  const { after } = costly.find(({ reads }) => reads.test(read)) ?? {}
  return changed && (!after || names.some((name) => after.test(name)))
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))

/** Reads again at once, and then no more often than twice a second however much happens. */
function refresher(): (activity: Activity) => Promise<void> {
  const waiting: Activity[] = []
  let busy = false
  return async (activity) => {
    waiting.push(activity)
    if (busy) return
    for (busy = true; waiting.length > 0; await pause(500)) {
      const batch = waiting.splice(0)
      await Promise.race([refresh((read) => batch.some((each) => isStale(read, each))), pause(5000)])
    }
    busy = false
  }
}

async function listen(signal: AbortSignal, setLive: (live: boolean) => void): Promise<void> {
  const onActivity = refresher()
  for (let first = true; !signal.aborted; first = false) {
    try {
      await readEvents(await request('/events', { signal }), (event, data) => {
        if (event === 'activity') return void onActivity(data as Activity)
        setLive(true)
        if (!first) refresh()
      })
    } catch (error) {
      if (hasCode(error, 'signed-out')) queries.invalidateQueries({ queryKey: ['identity'] })
    }
    if (!signal.aborted) setLive(false)
    await pause(retryMs)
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
