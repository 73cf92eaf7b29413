import { Import, Library as LibraryIcon, PenLine, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { useLocation } from 'wouter'
import type { Output } from '../api/client.ts'
import { fixed, steady, useAction, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { SearchBox } from '../ui/fields.tsx'
import { count } from '../ui/format.ts'
import { remember, useParam, useSettled } from '../ui/hooks.ts'
import { Card, Facts, Page } from '../ui/page.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Picker } from '../ui/table.tsx'
import { Block } from '../ui/text.tsx'
import { toast } from '../ui/toasts.tsx'
import { WorkflowGraph } from './graph.tsx'
import { newWorkflowKey, sections } from './sections.ts'

type Entry = Output<'library_list'>['entries'][number] & { score?: number }

const sources = {
  bundled: 'Comes with Flowjig',
  build: 'Built here',
  deploy: 'Deployed here',
  'n8n-template': 'An n8n template',
  folder: 'From a folder',
  n8n: 'From your n8n',
}

function Use({ draft }: { draft: string }) {
  const [, navigate] = useLocation()
  const open = () => {
    remember(newWorkflowKey, { text: draft })
    navigate('/workflows/new')
  }
  const look = { primary: true, icon: PenLine, children: 'Open in the editor' }
  if (!sessionStorage.getItem(newWorkflowKey)) return <Button {...look} onClick={open} />
  return (
    <Confirm
      {...look}
      question="Replace the draft in the editor?"
      consequence="It holds a workflow that you have not deployed."
      verb="Replace"
      onConfirm={open}
    />
  )
}

function Detail({
  id,
  name,
  request,
  description = request,
  sourceKind,
  credentialsNeeded,
  deploys,
  trial,
  outcomes,
}: Entry) {
  const entry = useRead('library_get', { id }, fixed)
  const draft = entry.data?.draft
  const graph = useRead('workflow_graph', draft ? { workflow: draft } : undefined, fixed).data
  const remove = useAction('library_remove')
  const actions = (
    <div className="row">
      {sourceKind !== 'bundled' && (
        <Confirm
          danger
          icon={Trash2}
          action={remove}
          question="Remove it from the library?"
          consequence="Later builds no longer learn from it. Nothing on n8n changes."
          verb="Remove"
          onConfirm={() => remove.run({ ids: [id] })}
        />
      )}
      {draft && <Use draft={draft} />}
    </div>
  )
  const builds = outcomes.direct + outcomes.reference
  const facts = {
    Source: sources[sourceKind],
    Needs: credentialsNeeded.map(({ service }) => service).join(', ') || 'No credentials',
    Deploys: deploys,
    'Last trial': trial && <Status of={trial.ok ? 'passed' : 'failed'} />,
    'As an example': builds > 0 ? `${outcomes.firstTry} of ${count(builds, 'build')} right at once` : undefined,
  }
  return (
    <Card title={name} aside={actions}>
      {description && <p className="muted clamped">{description}</p>}
      <Facts facts={facts} />
      <div className="preview">{graph && <WorkflowGraph inPage graph={graph} />}</div>
      <Loaded query={entry}>{(read) => <Block className="whole">{read.draft}</Block>}</Loaded>
    </Card>
  )
}

export default function Library() {
  const [typed, setTyped] = useParam('query')
  const [chosen, choose] = useParam('id')
  const [limit, setLimit] = useState(100)
  const query = useSettled(typed.trim())
  const list = useRead('library_list', { limit }, steady)
  const search = useRead('workflow_search', query ? { query, limit: 10 } : undefined, steady)
  const sync = useAction('library_sync', {
    onDone: ({ read, added }) => toast(`Added ${added} of ${count(read, 'workflow')}.`),
  })
  const actions = (
    <Button icon={Import} action={sync} onClick={() => sync.run({ n8n: true })}>
      Add those on my n8n
    </Button>
  )
  return (
    <Page title="Workflows" sections={sections} actions={actions}>
      <SearchBox label="What should it do?" value={typed} onChange={setTyped} />
      <Loaded query={list}>
        {({ entries: all, total }) => {
          const entries: Entry[] = (query && search.data?.matches) || all
          const shown = entries.find(({ id }) => id === chosen) ?? entries[0]
          return shown ? (
            <div className="split">
              <div className="stack">
                <Picker label="Library" items={entries} keyOf={({ id }) => id} chosen={shown.id} onChoose={choose}>
                  {({ name, sourceKind, score }) => (
                    <>
                      <strong>{name}</strong>
                      <small>
                        {sources[sourceKind]} {score !== undefined && `· score ${score.toFixed(2)}`}
                      </small>
                    </>
                  )}
                </Picker>
                {!query && total > all.length && (
                  <Button onClick={() => setLimit(limit + 200)}>Show more of {total}</Button>
                )}
              </div>
              <Detail key={shown.id} {...shown} />
            </div>
          ) : (
            <Empty icon={LibraryIcon} title="Nothing like it is in the library">
              Try other words. Each workflow that you build or deploy joins the library, as an example for the next.
            </Empty>
          )
        }}
      </Loaded>
    </Page>
  )
}
