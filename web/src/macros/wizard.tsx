import { ArrowLeft, ArrowRight, Check } from 'lucide-react'
import { useLocation } from 'wouter'
import { useAction, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Discard } from '../ui/dialog.tsx'
import { TextField } from '../ui/fields.tsx'
import { Findings } from '../ui/findings.tsx'
import { count } from '../ui/format.ts'
import { useParam, useShortcuts, useStored } from '../ui/hooks.ts'
import { Card, Page, Tabs } from '../ui/page.tsx'
import { Loaded, Notice, Problem } from '../ui/states.tsx'
import { Block } from '../ui/text.tsx'
import { toast } from '../ui/toasts.tsx'
import { useWorkingCopy } from '../ui/working-copy.ts'
import { blankMacro, edited, set } from './document.ts'
import { type Editing, useEditing, useFindings } from './editing.ts'
import { FromRecording } from './from-recording.tsx'
import { MacroGraph } from './graph.tsx'
import { Mode, WaitsFor } from './links.tsx'
import { About, Inputs, Outputs } from './macro-form.tsx'
import { idHint, idPattern, parent } from './sections.ts'
import { Workbench } from './workbench.tsx'

const stages = { details: 'Details', steps: 'Steps', links: 'Links', review: 'Review' }
type Stage = keyof typeof stages
const order = Object.keys(stages) as Stage[]

export default function Wizard() {
  const [, navigate] = useLocation()
  const [stage, setStage] = useParam<Stage>('stage', 'details', stages)
  const [recording] = useParam('recording')
  const [id, setId] = useStored('wizard-id', '')
  const copy = useWorkingCopy('wizard', { text: blankMacro })
  // Its text comes only from edits that were checked, and from a recording.
  const editing = useEditing(copy) as Editing
  const { opened, selected, select } = editing
  const isId = new RegExp(`^${idPattern}$`).test(id)
  const { check, findings } = useFindings(isId ? id : '', copy.text)
  const taken = useRead('macro_list', { limit: 1000 }).data?.macros.some(
    (each) => each.id.toLowerCase() === id.toLowerCase(),
  )
  const reset = () => {
    copy.discard()
    setId('')
  }
  const create = useAction('macro_save', {
    inline: true,
    onDone() {
      reset()
      toast(`Saved. Agents can call it as macro__${id}.`)
      navigate(`/macros/edit/${id}?view=debug`)
    },
  })
  useShortcuts({ 'mod+z': () => copy.undo?.(), 'mod+shift+z': () => copy.redo?.() })

  const [before, after] = [order[order.indexOf(stage) - 1], order[order.indexOf(stage) + 1]]
  const idFault =
    taken && !create.input
      ? 'There is a macro with this id already.'
      : id && !isId
        ? `This is no id. ${idHint}`
        : undefined
  const lacking =
    !id || idFault ? 'Give it an id under Details.' : opened.outline.size === 0 && 'Add a step under Steps.'
  const actions = (
    <>
      {copy.dirty && <Discard copy={{ discard: reset }} />}
      <Button icon={ArrowLeft} disabled={!before} onClick={() => setStage(before)}>
        Back
      </Button>
      {after ? (
        <Button primary icon={ArrowRight} disabled={!!recording && stage === 'details'} onClick={() => setStage(after)}>
          Next
        </Button>
      ) : (
        <Button
          primary
          icon={Check}
          action={create}
          disabled={!!lacking}
          onClick={() => create.run({ id, macro: copy.text })}
        >
          Create macro
        </Button>
      )}
    </>
  )
  const graph = (
    <MacroGraph
      opened={opened}
      findings={findings}
      selected={selected}
      onSelect={select}
      editing={stage === 'links' ? editing : undefined}
    />
  )

  return (
    <Page
      fill
      title="Wizard"
      parent={parent}
      actions={actions}
      tabs={<Tabs look="steps" label="Stage" options={stages} value={stage} onChange={setStage} />}
    >
      {stage === 'details' && (
        <div className="page-body narrow">
          <Card title="What is it called, and what does it do?">
            <TextField
              label="Id"
              hint={idHint}
              error={idFault}
              placeholder="backup_notes"
              value={id}
              onChange={setId}
            />
            <About editing={editing} />
          </Card>
          <Card title="Where do its steps come from?">
            <FromRecording
              description={opened.macro.description}
              onUse={(yaml) => copy.change(edited(yaml, set(['tags'], opened.macro.tags)))}
            />
            {opened.outline.size > 0 && (
              <Notice tone="good">{`It has ${count(opened.outline.size, 'step')}. Look them over next.`}</Notice>
            )}
          </Card>
          <Card title="What does it take?">
            <Inputs editing={editing} />
          </Card>
        </div>
      )}
      {stage === 'steps' && <Workbench id={id} editing={editing} findings={findings} />}
      {stage === 'links' && (
        <div className="with-side">
          {graph}
          <div className="pane stack">
            <h2>What waits for what?</h2>
            <p className="muted">
              A step that reads another’s result waits for it already. Link the others whose order matters.
            </p>
            <Mode editing={editing} />
            {[...opened.outline].map(([step, placed]) => (
              <WaitsFor key={step} editing={editing} placed={placed} label={`${step} waits for`} />
            ))}
            <Outputs editing={editing} />
          </div>
        </div>
      )}
      {stage === 'review' && (
        <div className="with-side">
          {graph}
          <div className="pane stack">
            <h2>{id || 'Review'}</h2>
            <Problem error={create.error} />
            {lacking ? (
              <Notice tone="warn">{lacking}</Notice>
            ) : (
              <Loaded query={check}>
                {() => <Findings findings={findings} onChoose={({ node }) => select(node)} />}
              </Loaded>
            )}
            <Block className="whole">{copy.text}</Block>
          </div>
        </div>
      )}
    </Page>
  )
}
