import { Check, ShieldCheck, Undo2 } from 'lucide-react'
import { useState } from 'react'
import type { Output } from '../api/client.ts'
import { useAction, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Confirm, Dialog } from '../ui/dialog.tsx'
import { Diff } from '../ui/diff.tsx'
import { TextField } from '../ui/fields.tsx'
import { baseName, duration, words } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Card, Facts } from '../ui/page.tsx'
import { Notice } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Picker } from '../ui/table.tsx'
import { Ago, Block } from '../ui/text.tsx'
import { toast } from '../ui/toasts.tsx'

type Task = Output<'gate_list'>['tasks'][number]

export const sections = { '/gate': 'Waiting for you', '/gate/tasks': 'Tasks', '/gate/memory': 'Memory' }

const states = {
  brainstorming_required: 'Needs a plan',
  awaiting_memory_confirmation: 'Checking memory',
  ready: 'At work',
  verified: 'Verified',
  closed: 'Closed',
}

const sizes = { question: 'A question', chore: 'A chore', specified: 'Specified', open: 'Open-ended' }

const State = ({ awaitsApproval, state }: Task) =>
  awaitsApproval ? <Status of="waiting" label="Waits for approval" /> : <Status of={state} label={states[state]} />

/** All that a yes agrees to. */
const termsOf = ({ plan = '', verificationGate }: Task) => `${[plan, ...verificationGate.commands].join('\n')}\n`

/** A yes goes with the digest of the plan that was on show, so a plan that changes meanwhile has to be read again. */
function Verdict({ task }: { task: Task }) {
  const [seen, setSeen] = useState(task)
  const [reason, setReason] = useState<string>()
  const approve = useAction('gate_approve', { onDone: () => toast('Approved. The agent may begin.') })
  const reject = useAction('gate_reject', { onDone: () => toast('Sent back to the agent.') })
  if (seen.digest !== task.digest) {
    return (
      <>
        <Notice tone="warn" action={<Button onClick={() => setSeen(task)}>I have read the change</Button>}>
          The agent changed this plan while you were reading it.
        </Notice>
        <Diff before={termsOf(seen)} after={termsOf(task)} />
      </>
    )
  }
  return (
    <div className="row">
      <Button primary icon={Check} action={approve} onClick={() => approve.run({ task: task.id, digest: seen.digest })}>
        Approve
      </Button>
      <Button icon={Undo2} action={reject} onClick={() => setReason('')}>
        Send back
      </Button>
      {reason !== undefined && (
        <Dialog
          title="Send the plan back"
          onClose={() => setReason(undefined)}
          onSubmit={() => reject.run({ task: task.id, reason })}
          actions={
            <Button primary type="submit" action={reject}>
              Send back
            </Button>
          }
        >
          <TextField
            label="What should change?"
            hint="The agent reads this."
            rows={4}
            required
            value={reason}
            onChange={setReason}
          />
        </Dialog>
      )}
    </div>
  )
}

const Evidence = ({ passed, at, results, unsettled, changedSince }: NonNullable<Task['evidence']>) => (
  <Card
    title="Evidence"
    aside={
      <span className="row">
        <Ago time={at} /> <Status of={passed ? 'passed' : 'failed'} />
      </span>
    }
  >
    {changedSince.length > 0 && (
      <Notice tone="warn">{`Changed since these checks ran: ${changedSince.join(', ')}`}</Notice>
    )}
    {unsettled.length > 0 && <Notice tone="warn">{`Changed while these checks ran: ${unsettled.join(', ')}`}</Notice>}
    <div className="rows">
      {results.map(({ command, passed, exitCode, timedOut, ms, output }) => (
        <details key={command} open={!passed}>
          <summary>
            <code>{command}</code> <Status of={passed ? 'passed' : 'failed'} />{' '}
            <small>
              {timedOut ? 'Timed out' : `Exit status ${exitCode}`} · {duration(ms)}
            </small>
          </summary>
          <Block>{output || '(no output)'}</Block>
        </details>
      ))}
    </div>
  </Card>
)

function Detail({ task }: { task: Task }) {
  const { id, request, project, size, plan, approval, feedback, memories, finalWorkflow, verificationGate, state } =
    task
  const { evidence, changed } =
    useRead('gate_status', state === 'closed' ? undefined : { task: id }).data?.tasks[0] ?? task
  const events = useRead('gate_log', { task: id, limit: 100 }).data?.events ?? []
  const close = useAction('gate_close')
  const facts = {
    Project: <span title={project}>{baseName(project)}</span>,
    Request: sizes[size],
    Skills: finalWorkflow.join(' → ') || undefined,
    Approved: approval && (
      <>
        <Ago time={approval.at} /> by {approval.by}
      </>
    ),
    'Changed files': changed?.join(', ') || undefined,
  }
  const closing = state !== 'closed' && (
    <Confirm
      icon={ShieldCheck}
      action={close}
      question="Close this task?"
      consequence="The gate no longer holds the agent to it, whether or not it was verified."
      verb="Close task"
      onConfirm={() => close.run({ task: id })}
    >
      Close task
    </Confirm>
  )
  return (
    <div className="stack">
      <Card title={request} aside={<State {...task} />}>
        <Facts facts={facts} />
        {feedback && <Notice tone="warn">{`Sent back: ${feedback}`}</Notice>}
        {plan && (
          <div className="stack tight">
            <span className="caption">Plan</span>
            <Block className="whole reading">{plan}</Block>
          </div>
        )}
        <div className="stack tight">
          <span className="caption">Commands that will verify the work</span>
          {verificationGate.commands.length > 0 && (
            <Block className="whole">{verificationGate.commands.join('\n')}</Block>
          )}
          <p className="muted">{verificationGate.reason}</p>
        </div>
        {memories.map(({ id, kind, text, accepted }) => (
          <Notice
            key={id}
            tone="plain"
          >{`Remembered ${kind}${accepted === false ? ', set aside' : ''}: ${text}`}</Notice>
        ))}
        {task.awaitsApproval && <Verdict task={task} />}
      </Card>
      {evidence && <Evidence {...evidence} />}
      <Card title="Trail" aside={closing}>
        <ol className="timeline">
          {events.map(({ at, event, detail }) => (
            <li key={[at, event, detail].join()}>
              <strong>{words(event)}</strong>{' '}
              <small>
                <Ago time={at} />
              </small>
              <p className="muted clamped">{detail}</p>
            </li>
          ))}
        </ol>
      </Card>
    </div>
  )
}

export function Tasks({ tasks }: { tasks: Task[] }) {
  const [chosen, choose] = useParam('task')
  // A task that arrives must not take the place of the one that is being read.
  const [first, setFirst] = useState<string>()
  const shown = tasks.find(({ id }) => id === chosen) ?? tasks.find(({ id }) => id === first) ?? (tasks[0] as Task)
  if (shown.id !== first) setFirst(shown.id)
  return (
    <div className="split">
      <Picker label="Tasks" items={tasks} keyOf={({ id }) => id} chosen={shown.id} onChoose={choose}>
        {(task) => (
          <>
            <strong className="clamped">{task.request}</strong>
            <span className="row">
              <State {...task} />
              <small>
                {baseName(task.project)} · <Ago time={task.updatedAt} />
              </small>
            </span>
          </>
        )}
      </Picker>
      <Detail key={shown.id} task={shown} />
    </div>
  )
}
