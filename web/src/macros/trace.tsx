import { Play, Square } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { Output } from '../api/client.ts'
import { useAction, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { duration } from '../ui/format.ts'
import { Notice } from '../ui/states.tsx'
import { Badge, Status, toneOf } from '../ui/status.tsx'
import { Ago, Labelled } from '../ui/text.tsx'

type Read = Output<'run_trace'>
type Step = Read['steps'][number]

export const pageSize = 500

function Controls({ runId: id, status, dryRun }: Read['run']) {
  const [cancel, resume] = [useAction('run_cancel'), useAction('run_resume')]
  return (
    <div className="row">
      {(status === 'running' || status === 'waiting') && (
        <Button danger icon={Square} action={cancel} onClick={() => cancel.run({ id })}>
          Cancel
        </Button>
      )}
      {['failed', 'cancelled', 'interrupted'].includes(status) && !dryRun && (
        <Button icon={Play} action={resume} onClick={() => resume.run({ id, wait: false })}>
          Resume
        </Button>
      )}
    </div>
  )
}

/** A call that was cut off may have had its effect. Only a person can tell. */
function Decision({ id, step }: { id: string; step: string }) {
  const resume = useAction('run_resume')
  const decide = (interrupted: 'repeat' | 'skip') => () => resume.run({ id, step, interrupted, wait: false })
  return (
    <Notice tone="warn">
      <div className="stack tight">
        <p>
          <strong>{step}</strong> was cut off, and may have had its effect. Check, and then decide.
        </p>
        <div className="row">
          <Button action={resume} onClick={decide('repeat')}>
            Call it again
          </Button>
          <Button action={resume} onClick={decide('skip')}>
            Skip it
          </Button>
        </div>
      </div>
    </Notice>
  )
}

function Detail({ id, step }: { id: string; step: Step }) {
  const whole = useRead('run_trace', step.clipped ? { id, key: step.key } : undefined).data?.steps[0]
  const { tool, args, result, error, attempts = 1, iterations, status } = whole ?? step
  const holder = useRef<HTMLDivElement>(null)
  useEffect(() => void holder.current?.parentElement?.scrollIntoView({ block: 'nearest' }), [])
  return (
    <div ref={holder} className="stack tight">
      <div className="row">
        <Status of={status} />
        {tool && <code>{tool}</code>}
        {attempts > 1 && <Badge tone="warn">{attempts} attempts</Badge>}
        {iterations !== undefined && <Badge>{iterations} iterations</Badge>}
      </div>
      {error && <Notice tone="bad">{error}</Notice>}
      <Labelled label={status === 'planned' ? 'Would be called with' : 'Arguments'} value={args} />
      <Labelled label="Result" value={result} />
    </div>
  )
}

interface TraceProps extends Read {
  chosen?: string
  onChoose(key: string | undefined): void
  onPage(offset: number): void
}

export function Trace({ run, inputs = {}, steps, total, offset, chosen, onChoose, onPage }: TraceProps) {
  const { runId: id, status, dryRun, ms, error, startedAt, stoppedAt } = run
  const outputs = useRead('run_status', status === 'success' || status === 'partial_failure' ? { id } : undefined).data
    ?.outputs
  const start = Date.parse(steps[0]?.startedAt ?? startedAt)
  const spanOf = (step: Step) => {
    const from = Date.parse(step.startedAt)
    return { from: from - start, ms: step.ms ?? (step.status === 'running' ? Date.now() - from : 0) }
  }
  const spans = steps.map(spanOf)
  const length = Math.max(1, ...spans.map((span) => span.from + span.ms))
  const percent = (part = 0) => `${(100 * part) / length}%`
  return (
    <>
      <div className="row apart">
        <div className="row">
          <Status of={status} />
          {dryRun && <Badge tone="busy">Dry run</Badge>}
          <span className="muted">
            <Ago time={startedAt} /> {ms !== undefined && `· ${duration(ms)}`}
          </span>
        </div>
        <Controls {...run} />
      </div>
      {status === 'waiting'
        ? stoppedAt?.map((step) => <Decision key={step} id={id} step={step} />)
        : error && <Notice tone="bad">{error}</Notice>}
      <ol className="trace" aria-label="Steps">
        {steps.map((step, at) => (
          <li key={step.key}>
            <button
              type="button"
              aria-expanded={step.key === chosen}
              onClick={() => onChoose(step.key === chosen ? undefined : step.key)}
            >
              <span className={`dot clipped ${toneOf(step.status)}`} title={step.key}>
                <span className="key">{step.key}</span>
                <span className="unseen">{step.status}</span>
              </span>
              <span className="track">
                <span
                  className={toneOf(step.status)}
                  style={{ marginLeft: percent(spans[at]?.from), width: percent(spans[at]?.ms) }}
                />
              </span>
              <small>
                {step.status === 'success' || step.status === 'failed'
                  ? duration(step.ms)
                  : step.status.replace('_', ' ')}
              </small>
            </button>
            {step.key === chosen && <Detail id={id} step={step} />}
          </li>
        ))}
      </ol>
      {total > pageSize && (
        <div className="row apart">
          <Button disabled={offset === 0} onClick={() => onPage(Math.max(0, offset - pageSize))}>
            Earlier
          </Button>
          <span className="muted">
            {offset + 1}–{offset + steps.length} of {total}
          </span>
          <div className="row tight">
            <Button disabled={offset + pageSize >= total} onClick={() => onPage(offset + pageSize)}>
              Later
            </Button>
            <Button disabled={offset + pageSize >= total} onClick={() => onPage(total - pageSize)}>
              Last
            </Button>
          </div>
        </div>
      )}
      <Labelled label="Inputs" value={Object.keys(inputs).length > 0 ? inputs : undefined} />
      <Labelled label="Outputs" value={outputs} />
    </>
  )
}
