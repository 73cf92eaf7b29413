import { History } from 'lucide-react'
import { useState } from 'react'
import { Link } from 'wouter'
import type { Input, Output } from '../api/client.ts'
import { steady, useRead } from '../api/hooks.ts'
import { duration } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Tabs } from '../ui/page.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Table } from '../ui/table.tsx'
import { Ago } from '../ui/text.tsx'

const statuses = {
  '': 'All',
  running: 'Running',
  waiting: 'Waiting',
  interrupted: 'Interrupted',
  failed: 'Failed',
  success: 'Succeeded',
}
const maxListed = 1000

/** Nothing is pushed when a run's process dies, or when a worker on another machine ends it. */
export const whileRunning = {
  refetchInterval: ({ state }: { state: { data?: Output<'run_list'> } }) =>
    state.data?.runs.some(({ status }) => status === 'running') ? 3000 : false,
}

export const RunTable = ({ runs, onMore }: Output<'run_list'> & { onMore?: false | (() => void) }) => (
  <Table
    label="Runs"
    rows={runs}
    keyOf={({ runId }) => runId}
    onMore={onMore}
    columns={[
      {
        head: 'Macro',
        look: 'main',
        cell: ({ runId, macro, dryRun, error }) => (
          <>
            <Link href={`/macros/runs/${runId}`}>{macro}</Link> {dryRun && <small>dry run</small>}
            {error && <small className="clipped">{error}</small>}
          </>
        ),
      },
      { head: 'Status', cell: ({ status }) => <Status of={status} /> },
      { head: 'Started', cell: ({ startedAt }) => <Ago time={startedAt} /> },
      { head: 'Took', look: 'number minor', cell: ({ ms }) => duration(ms) },
    ]}
  />
)

export function RunList({ macro }: { macro?: string }) {
  const [status, setStatus] = useParam<NonNullable<Input<'run_list'>['status']> | ''>('status', '', statuses)
  const [limit, setLimit] = useState(50)
  return (
    <>
      <Tabs look="segments" label="Status" options={statuses} value={status} onChange={setStatus} />
      <Loaded
        query={useRead('run_list', { macro, status: status || undefined, limit }, { ...steady, ...whileRunning })}
      >
        {({ runs }) =>
          runs.length === 0 ? (
            <Empty icon={History} title={status ? 'No run is in this state' : 'Nothing has run yet'}>
              Run a macro from its Debug tab, or have an agent call it. Runs appear here as they start.
            </Empty>
          ) : (
            <RunTable
              runs={runs}
              onMore={runs.length === limit && limit < maxListed && (() => setLimit(Math.min(limit * 2, maxListed)))}
            />
          )
        }
      </Loaded>
    </>
  )
}
