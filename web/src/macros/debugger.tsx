import { Eye, Play } from 'lucide-react'
import { inputSchemaOf } from '../../../src/macros/format.ts'
import { useAction } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Check, Form } from '../ui/fields.tsx'
import { useParam, useStored } from '../ui/hooks.ts'
import { type Schema, SchemaFields } from '../ui/schema-form.tsx'
import { Problem } from '../ui/states.tsx'
import type { Opened } from './document.ts'
import { RunView } from './run-view.tsx'

export function Debugger({
  id,
  text,
  isSaved,
  opened,
}: {
  id: string
  text: string
  isSaved: boolean
  opened: Opened
}) {
  const [runId, setRunId] = useParam('run')
  const [kept, keep] = useStored(`inputs:${id}`, { values: {} as Record<string, unknown>, reads: true })
  const options = { inline: true, onDone: (started: { runId: string }) => setRunId(started.runId) }
  const [rehearse, run] = [useAction('macro_try', options), useAction('macro_run', options)]
  const schema = inputSchemaOf(opened.macro)
  const input = Object.fromEntries(Object.entries(kept.values).filter(([name]) => name in schema.properties))

  const dryRun = () => {
    run.reset()
    rehearse.run({ id, macro: `${text}\n`, input, reads: kept.reads, wait: false })
  }
  const realRun = ({ currentTarget }: React.MouseEvent<HTMLButtonElement>) => {
    rehearse.reset()
    if (currentTarget.form?.reportValidity()) run.run({ id, input, wait: false })
  }
  return (
    <div className="debugger">
      <Form className="pane stack" onSubmit={dryRun}>
        <h2>Test inputs</h2>
        {Object.keys(schema.properties).length === 0 && <p className="muted">This macro takes no inputs.</p>}
        <SchemaFields
          schema={schema as Schema}
          values={input}
          onChange={(name, value) => keep({ ...kept, values: { ...input, [name]: value } })}
        />
        <Check checked={kept.reads} onChange={(reads) => keep({ ...kept, reads })}>
          In a dry run, call the tools that only read
        </Check>
        <div className="row">
          <Button primary type="submit" icon={Eye} action={rehearse}>
            Dry run
          </Button>
          <Button icon={Play} action={run} disabled={!isSaved} onClick={realRun}>
            Run
          </Button>
        </div>
        <p className="muted">
          A dry run changes nothing, and takes your unsaved edits. {!isSaved && 'Save to run for real.'}
        </p>
        <Problem error={rehearse.error ?? run.error} />
      </Form>
      <RunView key={runId} runId={runId} opened={opened} />
    </div>
  )
}
