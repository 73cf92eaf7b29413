import type { ReactNode } from 'react'
import { words } from './format.ts'

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain'

const meanings: Record<Exclude<Tone, 'plain'>, string[]> = {
  good: ['success', 'ok', 'connected', 'active', 'verified', 'kept', 'passed'],
  bad: ['failed', 'error', 'crashed', 'critical', 'unavailable', 'denied'],
  warn: ['partial_failure', 'waiting', 'interrupted', 'warning', 'proposed', 'unsaved', 'unpublished'],
  busy: ['running', 'connecting', 'ready', 'info', 'planned', 'started'],
}

export const toneOf = (status: string): Tone =>
  (Object.entries(meanings).find(([, statuses]) => statuses.includes(status))?.[0] as Tone) ?? 'plain'

export const Badge = ({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) => (
  <span className={`badge ${tone}`}>{children}</span>
)

export const Status = ({ of, label = words(of) }: { of: string; label?: string }) => (
  <span className={`badge dot ${toneOf(of)} ${of === 'running' ? 'pulse' : ''}`}>{label}</span>
)
