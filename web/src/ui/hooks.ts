import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react'
import { useSearchParams } from 'wouter'

/** A choice that lives in the address, so that a reload or a shared link keeps it. */
export function useParam<Value extends string = string>(name: string, usual = '' as NoInfer<Value>, among?: object) {
  const [params, setParams] = useSearchParams()
  const set = (value: Value | undefined) => {
    const next = new URLSearchParams(location.search)
    if (value === undefined || value === usual) next.delete(name)
    else next.set(name, value)
    setParams(next, { replace: true })
  }
  const given = params.get(name)
  return [given === null || (among && !Object.hasOwn(among, given)) ? usual : (given as Value), set] as const
}

export function remember(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(key)
    else sessionStorage.setItem(key, JSON.stringify(value))
  } catch {
    // Past the browser's quota it lives only in the page, and an older copy must not come back in its place.
    sessionStorage.removeItem(key)
  }
}

/** State that this tab keeps over a reload. */
export function useStored<Value>(key: string, initial: Value) {
  const [value, setValue] = useState<Value>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? initial)
  const set = (next: Value) => {
    remember(key, next)
    setValue(next)
  }
  return [value, set] as const
}

/** The value, once it has stayed the same for a moment. */
export function useSettled<Value>(value: Value, ms = 250): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms)
    return () => clearTimeout(timer)
  }, [value, ms])
  return settled
}

export function useSize(ref: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 })
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }))
    observer.observe(element)
    return () => observer.disconnect()
  }, [ref])
  return size
}

/** Keys such as `mod+s`, where mod is Ctrl or ⌘. In a text field, undo and redo stay the field's own. */
export function useShortcuts(shortcuts: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!event.ctrlKey && !event.metaKey) return
    const keys = `mod+${event.shiftKey ? 'shift+' : ''}${event.key.toLowerCase()}`
    const typing = (event.target as Element).closest('input, textarea, [contenteditable]')
    if (!shortcuts[keys] || (typing && /[zy]$/.test(keys)) || document.querySelector('dialog[open]')) return
    event.preventDefault()
    shortcuts[keys]()
  })
  useEffect(() => {
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [])
}
