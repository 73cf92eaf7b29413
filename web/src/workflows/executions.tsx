import { ArrowLeft, FlaskConical, RotateCw, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Output } from '../api/client.ts'
import { useAction, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { duration, words } from '../ui/format.ts'
import { Loaded, Notice } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Table } from '../ui/table.tsx'
import { Ago, Labelled, Prose } from '../ui/text.tsx'

type Summary = Output<'workflow_executions'>['executions'][number]
type Detail = Output<'execution_get'>

/** n8n tells nobody of its executions. */
export const pollN8n = { refetchInterval: 5000 }

const took = ({ startedAt, stoppedAt }: Summary) =>
  duration(startedAt && stoppedAt ? Date.parse(stoppedAt) - Date.parse(startedAt) : undefined)

export const ExecutionTable = ({ executions, nameOf }: { executions: Summary[]; nameOf(row: Summary): ReactNode }) => (
  <Table
    label="Executions"
    rows={executions}
    keyOf={({ id }) => id}
    columns={[
      { head: 'Execution', look: 'main', cell: nameOf },
      { head: 'Status', cell: ({ status }) => <Status of={status} /> },
      { head: 'Started by', look: 'minor', cell: ({ mode }) => words(mode) },
      { head: 'Started', cell: ({ startedAt }) => startedAt && <Ago time={startedAt} /> },
      { head: 'Took', look: 'number minor', cell: took },
    ]}
  />
)

export const Diagnosis = ({ node, message, at, fix, input }: NonNullable<Detail['diagnosis']>) => (
  <Notice tone="bad">
    <div className="stack tight">
      <p>
        {node && <strong>{node}: </strong>}
        {message} {at && <code>{at}</code>}
      </p>
      {fix && <Prose>{fix}</Prose>}
      <Labelled label="Its input" value={input} />
    </div>
  </Notice>
)

interface PanelProps {
  workflowId: string
  chosen: string
  onChoose(id: string): void
  onReplay(id: string): void
}

function Execution({ execution, onChoose, onReplay }: PanelProps & { execution: Detail }) {
  const { id, status, steps, diagnosis } = execution
  const [retry, stop] = [
    useAction('execution_retry', { onDone: (again) => onChoose(again.id) }),
    useAction('execution_stop'),
  ]
  const going = status === 'running' || status === 'waiting'
  return (
    <>
      <div className="row apart">
        <div className="row">
          <Button icon={ArrowLeft} onClick={() => onChoose('')}>
            All
          </Button>
          <strong>#{id}</strong>
          <Status of={status} />
        </div>
        <div className="row">
          {going ? (
            <Button icon={Square} action={stop} onClick={() => stop.run({ id })}>
              Stop
            </Button>
          ) : (
            <Button icon={FlaskConical} onClick={() => onReplay(id)}>
              Try the draft on this data
            </Button>
          )}
          {diagnosis && (
            <Confirm
              icon={RotateCw}
              action={retry}
              question={`Retry execution ${id}?`}
              consequence="It runs for real from the node that failed, with the workflow as it is saved now."
              verb="Retry"
              onConfirm={() => retry.run({ id, latest: true })}
            >
              Retry
            </Confirm>
          )}
        </div>
      </div>
      {diagnosis && <Diagnosis {...diagnosis} />}
      <Table
        label="Nodes that ran"
        rows={steps}
        keyOf={({ node }) => node}
        columns={[
          { head: 'Node', look: 'main', cell: ({ node }) => node },
          { head: 'Runs', look: 'number', cell: ({ runs }) => runs },
          { head: 'Items', look: 'number', cell: ({ items }) => items },
          { head: 'Took', look: 'number', cell: ({ ms }) => duration(ms) },
        ]}
      />
    </>
  )
}

export function ExecutionsPanel(props: PanelProps) {
  const { workflowId, chosen, onChoose } = props
  const list = useRead('workflow_executions', chosen ? undefined : { id: workflowId, limit: 50 }, pollN8n)
  const one = useRead('execution_get', chosen ? { id: chosen } : undefined, {
    refetchInterval: ({ state }) => !state.data?.stoppedAt && pollN8n.refetchInterval,
  })
  if (chosen) return <Loaded query={one}>{(execution) => <Execution {...props} execution={execution} />}</Loaded>
  return (
    <Loaded query={list}>
      {({ executions }) =>
        executions.length === 0 ? (
          <Notice tone="plain">It has not run on n8n yet. Once it is active, each run is listed here.</Notice>
        ) : (
          <ExecutionTable
            executions={executions}
            nameOf={({ id }) => (
              <button type="button" className="link" onClick={() => onChoose(id)}>
                #{id}
              </button>
            )}
          />
        )
      }
    </Loaded>
  )
}
