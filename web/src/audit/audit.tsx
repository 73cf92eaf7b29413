import { useInfiniteQuery } from '@tanstack/react-query'
import { ArrowUp, Download, ScrollText } from 'lucide-react'
import { useCallback, useMemo, useState } from 'react'
import { call, type Input } from '../api/client.ts'
import { useAction } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Select, TextField } from '../ui/fields.tsx'
import { count, download, duration } from '../ui/format.ts'
import { useParam, useSettled } from '../ui/hooks.ts'
import { Facts, Page } from '../ui/page.tsx'
import { Empty, Loading, Problem } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Labelled } from '../ui/text.tsx'
import { toast } from '../ui/toasts.tsx'
import { type AuditEvent, Events } from './events.tsx'

type Filter = Omit<Input<'audit_export'>, 'path'>

const severities = {
  debug: 'Everything',
  info: 'Info and above',
  warning: 'Warnings and above',
  error: 'Errors and above',
}
const kinds = {
  '': 'Any',
  operation: 'Operations',
  tool: 'Upstream tools',
  run: 'Macro runs',
  upstream: 'Connections',
  access: 'Refusals',
}
const ages = { '': 'Any time', '15m': 'Last 15 minutes', '1h': 'Last hour', '1d': 'Last 24 hours', '7d': 'Last 7 days' }

/** Letters match anywhere in a name, unless the person places a * themselves. */
const pattern = (text: string) => (text.includes('*') ? text : text.trim() && `*${text.trim()}*`) || undefined

function Trail({ filter, round, onNewest }: { filter: Filter; round: number; onNewest(): void }) {
  const [reading, setReading] = useState(false)
  const [chosen, choose] = useState<AuditEvent>()
  const { data, error, refetch, fetchNextPage, hasNextPage, isFetching } = useInfiniteQuery({
    queryKey: ['audit_list', filter, round],
    queryFn: ({ pageParam: before, signal }) =>
      call('audit_list', { ...filter, before, limit: before ? 5000 : 500 }, signal),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ next }) => next,
    // New events would move the rows from under someone who has scrolled down to read.
    enabled: ({ state }) => !reading && (state.data?.pages.length ?? 0) < 2,
    gcTime: 0,
  })
  const events = useMemo(() => data?.pages.flatMap((page) => page.events), [data])
  const more = useCallback(
    () => hasNextPage && !isFetching && !error && fetchNextPage(),
    [hasNextPage, isFetching, error, fetchNextPage],
  )
  const paused = reading || (data?.pages.length ?? 0) > 1
  return (
    <>
      <Problem error={error} retry={refetch} />
      {!events && !error && <Loading />}
      {events?.length === 0 && (
        <Empty icon={ScrollText} title="No event fits">
          Calls, connections and refusals appear here as they happen. Choose “Everything” to see reads too.
        </Empty>
      )}
      {!!events?.length && (
        <>
          <Events events={events} onChoose={choose} onNearEnd={more} onScrolled={setReading} />
          <div className="row apart list-foot">
            <small>
              {count(events.length, 'event')}
              {hasNextPage && ' so far'} · {paused ? 'paused while you read' : 'new ones appear at the top'}
            </small>
            {paused && (
              <Button icon={ArrowUp} onClick={onNewest}>
                Back to the newest
              </Button>
            )}
          </div>
        </>
      )}
      {chosen && (
        <Dialog wide title={chosen.name} onClose={() => choose(undefined)}>
          <Facts
            facts={{
              Time: chosen.time,
              Outcome: <Status of={chosen.outcome} />,
              Severity: chosen.severity,
              Kind: chosen.kind,
              Actor: chosen.actor,
              Took: duration(chosen.ms),
            }}
          />
          <Labelled label="Message" value={chosen.message} />
          <Labelled label="The start of its input, less secrets" value={chosen.input} />
        </Dialog>
      )}
    </>
  )
}

export default function Audit() {
  const [severity, setSeverity] = useParam<keyof typeof severities>('severity', 'info', severities)
  const [kind, setKind] = useParam<keyof typeof kinds>('kind', '', kinds)
  const [since, setSince] = useParam<keyof typeof ages>('since', '', ages)
  const [name, setName] = useParam('name')
  const [actor, setActor] = useParam('actor')
  const [round, setRound] = useState(0)
  const filter = {
    severity,
    kind: kind || undefined,
    since: since || undefined,
    name: pattern(useSettled(name)),
    actor: pattern(useSettled(actor)),
  }
  const save = useAction('audit_export', {
    onDone({ lines = '', events }) {
      download('flowjig-audit.jsonl', lines)
      toast(`Exported ${count(events, 'event')}.`)
    },
  })
  const actions = (
    <Button icon={Download} action={save} onClick={() => save.run(filter)}>
      Export these
    </Button>
  )
  return (
    <Page fill title="Audit" actions={actions}>
      <search className="filters">
        <TextField label="Name" placeholder="Operation, tool or upstream" value={name} onChange={setName} />
        <TextField label="Actor" placeholder="cli, mcp or a token" value={actor} onChange={setActor} />
        <Select label="Severity" options={severities} value={severity} onChange={setSeverity} />
        <Select label="Kind" options={kinds} value={kind} onChange={setKind} />
        <Select label="Time" options={ages} value={since} onChange={setSince} />
      </search>
      <Trail key={JSON.stringify([filter, round])} filter={filter} round={round} onNewest={() => setRound(round + 1)} />
    </Page>
  )
}
