import { Play, Plus, Repeat2, Trash2, WandSparkles } from 'lucide-react'
import { useState } from 'react'
import { Link, useLocation } from 'wouter'
import { steady, useAction, useRead } from '../api/hooks.ts'
import { Button, LinkButton } from '../ui/button.tsx'
import { Confirm, Dialog } from '../ui/dialog.tsx'
import { SearchBox, TextField } from '../ui/fields.tsx'
import { useParam, useSettled } from '../ui/hooks.ts'
import { Page } from '../ui/page.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Badge } from '../ui/status.tsx'
import { Table } from '../ui/table.tsx'
import { Ago } from '../ui/text.tsx'
import { toast } from '../ui/toasts.tsx'
import { idHint, idPattern, sections } from './sections.ts'

function NewMacro({ onClose }: { onClose(): void }) {
  const [, navigate] = useLocation()
  const [id, setId] = useState('')
  return (
    <Dialog
      title="New macro"
      onClose={onClose}
      onSubmit={() => navigate(`/macros/edit/${id}`)}
      actions={
        <Button primary type="submit">
          Open the editor
        </Button>
      }
    >
      <TextField
        label="Id"
        hint={idHint}
        required
        pattern={idPattern}
        placeholder="backup_notes"
        value={id}
        onChange={setId}
      />
    </Dialog>
  )
}

function Actions({ id }: { id: string }) {
  const remove = useAction('macro_delete', {
    onDone: ({ usedBy }) =>
      usedBy.length > 0 && toast(`${id} is deleted, but ${usedBy.join(', ')} still call it.`, 'bad'),
  })
  return (
    <div className="row end">
      <Link className="button icon" href={`/macros/edit/${id}?view=debug`} aria-label={`Run ${id}`} title={`Run ${id}`}>
        <Play />
      </Link>
      <Confirm
        danger
        icon={Trash2}
        action={remove}
        question={`Delete ${id}?`}
        consequence="Agents can no longer call it. Its versions are kept."
        verb="Delete"
        onConfirm={() => remove.run({ id })}
      />
    </div>
  )
}

export default function Macros() {
  const [query, setQuery] = useParam('query')
  const [naming, setNaming] = useState(false)
  const list = useRead('macro_list', { query: useSettled(query, 150), limit: 1000 }, steady)
  const create = (
    <>
      <LinkButton icon={WandSparkles} href="/macros/wizard">
        Use the wizard
      </LinkButton>
      <Button primary icon={Plus} onClick={() => setNaming(true)}>
        New macro
      </Button>
    </>
  )
  return (
    <Page title="Macros" sections={sections} actions={create}>
      {(query || !!list.data?.total) && <SearchBox label="Filter by words or tags" value={query} onChange={setQuery} />}
      <Loaded query={list}>
        {({ macros }) =>
          macros.length === 0 ? (
            <Empty icon={Repeat2} title={query ? 'No macro fits' : 'No macros yet'} actions={!query && create}>
              {query
                ? 'Try other words.'
                : 'A macro is several tool calls that run as one tool. Draw one, or start from a recording in the wizard.'}
            </Empty>
          ) : (
            <Table
              label="Macros"
              rows={macros}
              keyOf={({ id }) => id}
              columns={[
                {
                  head: 'Macro',
                  look: 'main',
                  cell: ({ id, name, description = name, error, tags, granted }) => (
                    <>
                      <span className="row">
                        <Link href={`/macros/edit/${id}`}>{id}</Link>
                        {error && <Badge tone="bad">Cannot be read</Badge>}
                        {granted && <Badge tone="warn">Editor’s rights</Badge>}
                        {[...new Set(tags)].map((tag) => (
                          <Badge key={tag}>{tag}</Badge>
                        ))}
                      </span>
                      <small className="clipped">{error ?? description}</small>
                    </>
                  ),
                },
                { head: 'Steps', look: 'number', cell: ({ steps }) => steps },
                { head: 'Version', look: 'number minor', cell: ({ version }) => version },
                { head: 'Changed', look: 'minor', cell: ({ modifiedAt }) => <Ago time={modifiedAt} /> },
                { head: 'Actions', look: 'actions', cell: ({ id }) => <Actions id={id} /> },
              ]}
            />
          )
        }
      </Loaded>
      {naming && <NewMacro onClose={() => setNaming(false)} />}
    </Page>
  )
}
