import { useVirtualizer } from '@tanstack/react-virtual'
import { memo, useEffect, useRef } from 'react'
import type { Output } from '../api/client.ts'
import { duration } from '../ui/format.ts'
import { Status, toneOf } from '../ui/status.tsx'

export type AuditEvent = Output<'audit_list'>['events'][number]

const rowHeight = 36
/** The next page is asked for this many rows before the end. */
const lead = 300

const times = new Intl.DateTimeFormat('en', {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
})

const Row = memo(({ event, top, onChoose }: { event: AuditEvent; top: number; onChoose(event: AuditEvent): void }) => (
  <button type="button" className="event" style={{ top }} onClick={() => onChoose(event)}>
    <time className="muted">{times.format(new Date(event.time))}</time>
    <span className={`dot minor ${toneOf(event.severity)}`}>{event.severity}</span>
    <span className="clipped">
      <span className="mono">{event.name}</span> <span className="muted">{event.message}</span>
    </span>
    <span className="clipped minor muted">{event.actor}</span>
    <span className="clipped">
      <Status of={event.outcome} label={event.outcome} />
    </span>
    <span className="number minor muted">{duration(event.ms)}</span>
  </button>
))

interface ListProps {
  events: AuditEvent[]
  onChoose(event: AuditEvent): void
  onNearEnd(): void
  onScrolled(away: boolean): void
}

/** Only the rows in sight are in the page, however many are loaded. */
export function Events({ events, onChoose, onNearEnd, onScrolled }: ListProps) {
  const scroller = useRef<HTMLElement>(null)
  const list = useVirtualizer({
    count: events.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    useFlushSync: false,
  })
  const rows = list.getVirtualItems()
  const nearEnd = (rows.at(-1)?.index ?? 0) > events.length - lead
  useEffect(() => void (nearEnd && onNearEnd()), [nearEnd, onNearEnd])
  return (
    <div className="events">
      <div className="event head">
        <span>Time</span>
        <span className="minor">Severity</span>
        <span>Name</span>
        <span className="minor">Actor</span>
        <span>Outcome</span>
        <span className="number minor">Took</span>
      </div>
      <section
        ref={scroller}
        aria-label="Events"
        onScroll={({ currentTarget }) => onScrolled(currentTarget.scrollTop > 0)}
      >
        <div style={{ height: list.getTotalSize() }}>
          {rows.map(({ index, start }) => {
            const event = events[index] as AuditEvent
            return <Row key={event.id} event={event} top={start} onChoose={onChoose} />
          })}
        </div>
      </section>
    </div>
  )
}
