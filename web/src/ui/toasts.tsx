import { CircleAlert, CircleCheck, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import { Prose } from './text.tsx'

interface Toast {
  message: string
  tone: 'good' | 'bad'
}

const shownMs = { good: 4000, bad: 20_000 }

export function toast(message: string, tone: Toast['tone'] = 'good'): void {
  dispatchEvent(new CustomEvent('toast', { detail: { message, tone } }))
}

export function Toasts() {
  const [toasts, setToasts] = useState<Toast[]>([])
  useEffect(() => {
    const show = (event: Event) => {
      const added = (event as CustomEvent<Toast>).detail
      setToasts((all) => [...all.filter(({ message }) => message !== added.message).slice(-2), added])
      setTimeout(() => setToasts((all) => all.filter((each) => each !== added)), shownMs[added.tone])
    }
    addEventListener('toast', show)
    return () => removeEventListener('toast', show)
  }, [])
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map((shown) => (
        <div key={shown.message} className={`toast ${shown.tone}`}>
          {shown.tone === 'good' ? <CircleCheck /> : <CircleAlert />}
          <p>
            <Prose>{shown.message}</Prose>
          </p>
          <button
            type="button"
            className="button icon"
            aria-label="Dismiss"
            onClick={() => setToasts(toasts.filter((each) => each !== shown))}
          >
            <X />
          </button>
        </div>
      ))}
    </div>
  )
}
