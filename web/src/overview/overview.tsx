import { Plug, Repeat2, Workflow } from 'lucide-react'
import { Link } from 'wouter'
import type { Output } from '../api/client.ts'
import { steady, useRead } from '../api/hooks.ts'
import { RunTable, whileRunning } from '../macros/run-table.tsx'
import { count, duration, number } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Card, Page, Stat, Tabs } from '../ui/page.tsx'
import { Loaded } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Table } from '../ui/table.tsx'
import { Distribution, Timeline } from './charts.tsx'

const spans = { 15: '15 min', 60: '1 hour', 1440: '24 hours', 10080: '7 days' }
const views = { calls: 'Calls', latency: 'Latency' }

/** The console makes these calls to keep itself fresh, and they would drown the work that it shows. */
const lookups = ['metrics', '*_list', '*_status', 'run_trace', 'gate_log', 'workflow_graph', 'workflow_executions']

const firstSteps = [
  {
    href: '/workflows/new',
    Icon: Workflow,
    title: 'Build a workflow',
    text: 'Describe or paste one, try it, and deploy it to n8n.',
  },
  {
    href: '/upstreams?add=1',
    Icon: Plug,
    title: 'Add an upstream',
    text: 'Put an MCP server behind Flowjig’s gateway.',
  },
  { href: '/macros/wizard', Icon: Repeat2, title: 'Make a macro', text: 'Turn several tool calls into one tool.' },
]

const FirstSteps = () => (
  <Card title="Nothing has run in this time. Start here:">
    <div className="tiles">
      {firstSteps.map(({ href, Icon, title, text }) => (
        <Link key={href} href={href} className="tile">
          <span className="emblem">
            <Icon />
          </span>
          <strong>{title}</strong>
          <span className="muted">{text}</span>
        </Link>
      ))}
    </div>
  </Card>
)

function Figures({ calls, errors, errorRate, perMinute, p50, p95, p99, inFlight, memory }: Output<'metrics'>) {
  const running = useRead('run_list', { status: 'running', limit: 1000 }, whileRunning).data?.runs.length
  return (
    <dl className="stats">
      <Stat label="Live runs" value={running ?? '–'} note={`${count(inFlight, 'call')} in flight`} />
      <Stat
        label="Calls a minute"
        value={perMinute < 1 ? Number(perMinute.toPrecision(2)) : number(perMinute)}
        note={`${count(calls, 'call')} in all`}
      />
      <Stat
        label="Success rate"
        value={calls ? `${number(Math.floor(1000 - errorRate * 1000) / 10)}%` : '–'}
        note={count(errors, 'error')}
      />
      <Stat
        label="Median time"
        value={calls ? duration(p50) : '–'}
        note={calls ? `p95 ${duration(p95)} · p99 ${duration(p99)}` : 'No calls yet'}
      />
      <Stat label="Memory" value={`${Math.round(memory.rss / 2 ** 20)} MiB`} note="of this server" />
    </dl>
  )
}

function Charts({ timeline, distribution }: Output<'metrics'>) {
  const [view, setView] = useParam<keyof typeof views>('chart', 'calls', views)
  return (
    <div className="columns">
      <Card
        title="Timeline"
        aside={<Tabs look="segments" label="Timeline of" options={views} value={view} onChange={setView} />}
      >
        <Timeline timeline={timeline} of={view} />
      </Card>
      <Card title="Time per call">
        <Distribution distribution={distribution} />
      </Card>
    </div>
  )
}

const Runs = () => (
  <Card title="Macro runs" aside={<Link href="/macros/runs">All runs</Link>}>
    <Loaded query={useRead('run_list', { limit: 6 }, whileRunning)}>
      {({ runs }) =>
        runs.length > 0 ? <RunTable runs={runs} /> : <p className="muted">Runs appear here as they start.</p>
      }
    </Loaded>
  </Card>
)

const Health = () => (
  <Card title="Upstream health" aside={<Link href="/upstreams">Manage</Link>}>
    <Loaded query={useRead('upstream_list', {})}>
      {({ upstreams }) =>
        upstreams.length === 0 ? (
          <p className="muted">No MCP server is behind the gateway yet.</p>
        ) : (
          <Table
            label="Upstreams"
            rows={upstreams}
            keyOf={({ name }) => name}
            columns={[
              {
                head: 'Upstream',
                look: 'main',
                cell: ({ name }) => <Link href={`/upstreams?name=${encodeURIComponent(name)}`}>{name}</Link>,
              },
              { head: 'Tools', look: 'number', cell: ({ tools }) => tools ?? '–' },
              { head: 'State', cell: ({ state }) => <Status of={state} /> },
            ]}
          />
        )
      }
    </Loaded>
  </Card>
)

const Busiest = ({ operations }: Output<'metrics'>) => (
  <Card title="Most called" aside={<small>Lists and status checks are left out.</small>}>
    <Table
      label="Operations and tools"
      rows={operations.slice(0, 10)}
      keyOf={({ name }) => name}
      columns={[
        { head: 'Operation or tool', look: 'main', cell: ({ name }) => <span className="mono">{name}</span> },
        { head: 'Calls', look: 'number', cell: ({ calls }) => number(calls) },
        { head: 'Errors', look: 'number', cell: ({ errors }) => number(errors) },
        { head: 'p50', look: 'number minor', cell: ({ p50 }) => duration(p50) },
        { head: 'p95', look: 'number minor', cell: ({ p95 }) => duration(p95) },
        { head: 'p99', look: 'number minor', cell: ({ p99 }) => duration(p99) },
      ]}
    />
  </Card>
)

export default function Overview() {
  const [span, setSpan] = useParam('minutes', '60', spans)
  // Time passes without any call, too.
  const metrics = useRead('metrics', { minutes: Number(span), except: lookups }, { ...steady, refetchInterval: 60_000 })
  return (
    <Page
      title="Overview"
      actions={<Tabs look="segments" label="Time span" options={spans} value={span} onChange={setSpan} />}
    >
      <Loaded query={metrics}>
        {(report) => (
          <>
            <Figures {...report} />
            {report.calls > 0 ? <Charts {...report} /> : <FirstSteps />}
            <div className="columns">
              <Runs />
              <Health />
            </div>
            {report.calls > 0 && <Busiest {...report} />}
          </>
        )}
      </Loaded>
    </Page>
  )
}
