import { useState } from 'react'
import { useLocation } from 'wouter'
import { hasCode, type Output } from '../api/client.ts'
import { fixed, useAction, useRead } from '../api/hooks.ts'
import { Button, Copyable } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Conflict } from '../ui/diff.tsx'
import { Check } from '../ui/fields.tsx'
import { Loaded, Notice, Problem } from '../ui/states.tsx'
import { Badge } from '../ui/status.tsx'
import { DiffLines } from '../ui/text.tsx'
import type { WorkingCopy } from '../ui/working-copy.ts'
import { studioOf } from './sections.ts'

type Live = Pick<Output<'workflow_get'>, 'webhooks' | 'active'>
type Outcome = Pick<Output<'workflow_edit'>, 'credentialsNeeded' | 'notes'> & Live

export const Webhooks = ({ webhooks, active }: Live) =>
  webhooks.map(({ node, kind, method, url }) => (
    <div key={[node, kind, method].join()} className="row">
      <Badge tone={active ? 'good' : 'plain'}>{method}</Badge>
      <Copyable text={url} />
    </div>
  ))

function Done({ title, outcome, onClose }: { title: string; outcome: Outcome; onClose(): void }) {
  const { active, credentialsNeeded, notes } = outcome
  return (
    <Dialog title={title} onClose={onClose}>
      <Notice tone="good">{active ? 'It is on n8n, and active.' : 'It is on n8n, and inactive.'}</Notice>
      <Webhooks {...outcome} />
      {[...credentialsNeeded.map(({ service, description }) => `Needs ${service}. ${description}`), ...notes].map(
        (note) => (
          <Notice key={note} tone="warn">
            {note}
          </Notice>
        ),
      )}
    </Dialog>
  )
}

interface Props {
  text: string
  copy: WorkingCopy
  onClose(): void
}

export function Deploy({ text, copy, onClose }: Props) {
  const [, navigate] = useLocation()
  const [activate, setActivate] = useState(false)
  const deploy = useAction('workflow_deploy', { inline: true })
  const { data } = deploy
  const open = (id: string) => {
    copy.discard()
    navigate(studioOf(id), { replace: true })
  }
  if (data) return <Done title={`Deployed ${data.name}`} outcome={data} onClose={() => open(data.workflowId)} />
  return (
    <Dialog
      title="Deploy to n8n"
      onClose={onClose}
      onSubmit={() => deploy.run({ workflow: text, activate })}
      actions={
        <Button primary type="submit" action={deploy}>
          Deploy
        </Button>
      }
    >
      <p>The workflow is checked once more, and saved to your n8n.</p>
      <Check checked={activate} onChange={setActivate}>
        Activate it: its webhooks and schedules run for real
      </Check>
      <Problem error={deploy.error} />
    </Dialog>
  )
}

/** Shows what a save would change, and makes it only over the revision that the edit began from. */
export function Save({ text, copy, saved, onClose }: Props & { saved: Output<'workflow_get'> }) {
  const [revision, setRevision] = useState(copy.revision)
  const [activate, setActivate] = useState(false)
  const change = { id: saved.workflowId, workflow: text, revision, activate: activate || undefined }
  const save = useAction('workflow_edit', { inline: true, onDone: copy.discard })
  const preview = useRead('workflow_edit', save.input ? undefined : { ...change, dryRun: true }, {
    ...fixed,
    gcTime: 0,
  })
  const refused = hasCode(save.error ?? preview.error, 'conflict')
  const latest = useRead('workflow_get', refused ? { id: saved.workflowId, view: 'draft' } : undefined, {
    gcTime: 0,
  }).data

  if (save.data) return <Done title={`Saved ${save.data.name}`} outcome={save.data} onClose={onClose} />
  if (latest && latest.revision !== revision) {
    const rebase = () => {
      save.reset()
      setRevision(latest.revision)
    }
    return (
      <Conflict
        name={latest.name}
        theirs={latest.text}
        mine={text}
        onKeepTheirs={copy.discard}
        onSaveMine={rebase}
        onClose={onClose}
      />
    )
  }
  return (
    <Dialog
      wide
      title="Save to n8n"
      onClose={onClose}
      onSubmit={() => save.run(change)}
      actions={
        <Button primary type="submit" action={save} disabled={!save.input && !preview.data}>
          Save
        </Button>
      }
    >
      {!save.input && (
        <Loaded query={preview}>
          {({ diff }) => <DiffLines lines={(diff || 'Nothing that n8n stores is different.').split('\n')} />}
        </Loaded>
      )}
      <Check checked={activate} onChange={setActivate}>
        {saved.active ? 'Make this version live' : 'Activate it: its webhooks and schedules run for real'}
      </Check>
      <Problem error={save.error} />
    </Dialog>
  )
}
