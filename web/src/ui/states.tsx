import type { UseQueryResult } from '@tanstack/react-query'
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './button.tsx'
import type { Tone } from './status.tsx'
import { Prose } from './text.tsx'

export const toneIcons = { good: CircleCheck, bad: CircleAlert, warn: TriangleAlert, busy: Info, plain: Info }

export const Loading = ({ children = 'Loading…' }: { children?: ReactNode }) => (
  <p className="loading" role="status">
    <LoaderCircle className="spin" />
    {children}
  </p>
)

/** It says what to do first. */
export function Empty(props: { icon: LucideIcon; title: string; children: ReactNode; actions?: ReactNode }) {
  return (
    <div className="empty">
      <span className="emblem">
        <props.icon />
      </span>
      <h2>{props.title}</h2>
      <p>{props.children}</p>
      {props.actions && <div className="row">{props.actions}</div>}
    </div>
  )
}

export function Notice({ tone, children, action }: { tone: Tone; children: ReactNode; action?: ReactNode }) {
  const Icon = toneIcons[tone]
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div>{typeof children === 'string' ? <Prose>{children}</Prose> : children}</div>
      {action}
    </div>
  )
}

export const Problem = ({ error, retry }: { error: Error | null | undefined; retry?(): void }) =>
  error && (
    <Notice
      tone="bad"
      action={
        retry && (
          <Button icon={RotateCw} onClick={() => retry()}>
            Try again
          </Button>
        )
      }
    >
      {error.message}
    </Notice>
  )

/** What was read stays on show when a later read fails. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children(data: T): ReactNode }) {
  return (
    <>
      <Problem error={query.error} retry={query.refetch} />
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  )
}
