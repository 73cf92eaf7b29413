import { useEffect, useRef } from 'react'
import { useStored } from './hooks.ts'

export interface Saved {
  text: string
  /** None for what has never been saved. */
  revision?: string
}

const maxUndos = 200

/**
 * A text that is being edited. Untouched, it follows what is saved. From the first edit it keeps the revision that it
 * started from, so that a save cannot overwrite what came after.
 */
export function useWorkingCopy(key: string, saved: Saved) {
  const [edited, setEdited] = useStored<Saved | undefined>(key, undefined)
  const { text, revision } = edited ?? saved
  const history = useRef({ past: [] as string[], future: [] as string[], group: '', revision, text }).current
  // An undo must not carry a text from before someone else's save over that save.
  if (history.revision !== revision) Object.assign(history, { past: [], future: [], revision })

  history.text = text

  const dirty = text !== saved.text
  useEffect(() => {
    if (!dirty) return
    const warn = (event: Event) => event.preventDefault()
    addEventListener('beforeunload', warn)
    return () => removeEventListener('beforeunload', warn)
  }, [dirty])

  const put = (next: string) => setEdited(next === saved.text ? undefined : { text: next, revision })
  const travel = (from: string[], to: string[]) => () => {
    const next = from.pop()
    if (next === undefined) return
    to.push(text)
    history.group = ''
    put(next)
  }
  return {
    text,
    revision,
    dirty,
    /** Changes in a row with the same group, such as the letters of a word, are undone together. */
    change(next: string, group = '') {
      if (next === text) return
      if (!group || group !== history.group) history.past = [...history.past.slice(-maxUndos), text]
      Object.assign(history, { group, future: [] })
      put(next)
    },
    undo: history.past.length > 0 ? travel(history.past, history.future) : undefined,
    redo: history.future.length > 0 ? travel(history.future, history.past) : undefined,
    discard: () => setEdited(undefined),
    /** After a save of `sent`. What was typed while that was on its way is kept. */
    settle(sent: string, now: string) {
      history.revision = now
      setEdited(history.text === sent ? undefined : { text: history.text, revision: now })
    },
  }
}

export type WorkingCopy = ReturnType<typeof useWorkingCopy>
