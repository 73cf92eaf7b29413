import { FlaskConical } from 'lucide-react'
import type { Input, Output } from '../api/client.ts'
import type { useAction } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Form } from '../ui/fields.tsx'
import { count, duration } from '../ui/format.ts'
import { useStored } from '../ui/hooks.ts'
import { ValueField } from '../ui/schema-form.tsx'
import { Loading, Notice, Problem } from '../ui/states.tsx'
import { Badge } from '../ui/status.tsx'
import { Picker } from '../ui/table.tsx'
import { Labelled } from '../ui/text.tsx'
import { Diagnosis } from './executions.tsx'

type Trial = Output<'workflow_trial'>
type Step = Trial['steps'][number]

const explanations: Partial<Record<Step['how'], string>> = {
  'stand-in': 'A stand-in took its place, so nothing was sent.',
  real: 'It ran for real.',
  skipped: 'It was passed over.',
}

function StepData({ node, how, guessed, sample, sent, calls, branches }: Step) {
  const ways = Object.entries(branches ?? {}).map(([name, items]) => `${name}: ${count(items, 'item')}`)
  const notes = [explanations[how], guessed && 'Its output is made up.', ways.join(', ')].filter(Boolean)
  return (
    <section className="stack tight" aria-label={`Data of ${node}`}>
      {notes.length > 0 && <p className="muted">{notes.join(' ')}</p>}
      <Labelled
        label={`${how === 'real' ? 'Sent' : 'Would send'} (${count(calls, 'call')})`}
        value={sent.length > 1 ? sent : sent[0]}
      />
      <Labelled label="First item out" value={sample} />
    </section>
  )
}

function Result({ trial, node, onSelect }: { trial: Trial } & Pick<PanelProps, 'node' | 'onSelect'>) {
  const { error, steps, response, empty, notReached, issues, ms } = trial
  const shown = steps.find((step) => step.node === node) ?? (notReached.includes(node) ? undefined : steps.at(-1))
  return (
    <>
      {error ? <Diagnosis {...error} /> : <Notice tone="good">{`Ran to the end in ${duration(ms)}.`}</Notice>}
      {issues.length > 0 && (
        <Notice tone="warn">{`The checks find ${count(issues.length, 'error')} that a stand-in may hide.`}</Notice>
      )}
      {empty.map((each) => (
        <Notice key={each.node + each.parameter + each.expression} tone="warn">
          {`${each.node}: \`${each.expression}\` came out empty in ${each.parameter}.`}
        </Notice>
      ))}
      <div className="split small">
        <Picker
          label="Nodes that ran"
          items={steps}
          keyOf={(step) => step.node}
          chosen={shown?.node}
          onChoose={onSelect}
        >
          {(step) => (
            <span className="row apart">
              {step.node}
              <Badge>{count(step.items, 'item')}</Badge>
            </span>
          )}
        </Picker>
        <div className="stack">
          {shown ? <StepData {...shown} /> : <p className="muted">This trial did not reach {node}.</p>}
          {response && <Labelled label={`The caller would get status ${response.status}`} value={response.body} />}
        </div>
      </div>
    </>
  )
}

interface PanelProps {
  /** Where the tab keeps the test data. */
  storeKey: string
  text: string
  trial: ReturnType<typeof useAction<'workflow_trial'>>
  node: string
  onSelect(node: string): void
}

export function TrialPanel({ storeKey, text, trial, ...choice }: PanelProps) {
  const [given, setGiven] = useStored<Pick<Input<'workflow_trial'>, 'input' | 'outputs'>>(`trial:${storeKey}`, {})
  return (
    <>
      <Form className="trial-form" onSubmit={() => trial.run({ workflow: text, ...given })}>
        <ValueField
          label="The trigger’s item"
          placeholder='{"body": {"name": "Ada"}}'
          value={given.input}
          onChange={(input) => setGiven({ ...given, input })}
        />
        <ValueField
          label="What stand-ins answer"
          placeholder='{"Node name": [{"id": 1}]}'
          value={given.outputs}
          onChange={(outputs) => setGiven({ ...given, outputs: outputs as typeof given.outputs })}
        />
        <Button primary type="submit" icon={FlaskConical} action={trial}>
          Run trial
        </Button>
      </Form>
      <Problem error={trial.error} />
      {trial.busy && <Loading>{trial.progress ?? 'Running on n8n…'}</Loading>}
      {trial.data && trial.input?.workflow !== text && (
        <Notice tone="warn">The draft has changed since this trial.</Notice>
      )}
      {trial.data && <Result trial={trial.data} {...choice} />}
      {!trial.input && (
        <p className="muted">
          A trial runs the draft on your n8n, with a stand-in for each node that reaches outside, so nothing is sent.
          Data that you leave out is made up.
        </p>
      )}
    </>
  )
}
