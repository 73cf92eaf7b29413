import { Plus, Power, Trash2, Workflow } from 'lucide-react'
import { useState } from 'react'
import { Link } from 'wouter'
import { steady, useAction, useRead } from '../api/hooks.ts'
import { Button, LinkButton } from '../ui/button.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { SearchBox } from '../ui/fields.tsx'
import { useParam, useSettled } from '../ui/hooks.ts'
import { Page } from '../ui/page.tsx'
import { Empty } from '../ui/states.tsx'
import { Badge, Status } from '../ui/status.tsx'
import { Table } from '../ui/table.tsx'
import { Ago } from '../ui/text.tsx'
import { OnN8n } from './on-n8n.tsx'
import { sections, studioOf } from './sections.ts'

function Actions({ id, name, active }: { id: string; name: string; active: boolean }) {
  const [activate, deactivate] = [useAction('workflow_activate'), useAction('workflow_deactivate')]
  const remove = useAction('workflow_delete')
  const toggle = active ? deactivate : activate
  return (
    <div className="row end">
      <Confirm
        icon={Power}
        action={toggle}
        question={`${active ? 'Deactivate' : 'Activate'} ${name}?`}
        consequence={active ? 'Its webhooks and schedules stop.' : 'Its webhooks and schedules start to run for real.'}
        verb={active ? 'Deactivate' : 'Activate'}
        onConfirm={() => toggle.run({ id })}
      />
      <Confirm
        danger
        icon={Trash2}
        action={remove}
        question={`Delete ${name}?`}
        consequence="It is removed from n8n with its executions. Flowjig keeps a copy in its history."
        verb="Delete"
        onConfirm={() => remove.run({ id, confirm: true })}
      />
    </div>
  )
}

export default function Workflows() {
  const [name, setName] = useParam('name')
  const [limit, setLimit] = useState(100)
  const list = useRead('workflow_list', { name: useSettled(name) || undefined, limit }, steady)
  const create = (
    <LinkButton primary icon={Plus} href="/workflows/new">
      New workflow
    </LinkButton>
  )
  return (
    <Page title="Workflows" sections={sections} actions={create}>
      {(name || !!list.data?.total) && <SearchBox label="Filter by name" value={name} onChange={setName} />}
      <OnN8n query={list}>
        {({ workflows, total }) =>
          total === 0 ? (
            <Empty
              icon={Workflow}
              title={name ? 'No workflow has such a name' : 'This n8n has no workflows yet'}
              actions={name ? <Button onClick={() => setName('')}>Show all</Button> : create}
            >
              {name ? 'Try fewer letters.' : 'Describe one, or paste a draft or an export from n8n.'}
            </Empty>
          ) : (
            <Table
              label="Workflows"
              rows={workflows}
              keyOf={({ id }) => id}
              onMore={total > workflows.length && (() => setLimit(limit * 2))}
              columns={[
                {
                  head: 'Name',
                  look: 'main',
                  cell: ({ id, name, tags }) => (
                    <span className="row">
                      <Link href={studioOf(id)}>{name}</Link>
                      {tags.map((tag) => (
                        <Badge key={tag.id}>{tag.name}</Badge>
                      ))}
                    </span>
                  ),
                },
                {
                  head: 'State',
                  cell: ({ active, archived }) => (
                    <Status of={active ? 'active' : archived ? 'archived' : 'inactive'} />
                  ),
                },
                { head: 'Nodes', look: 'number minor', cell: ({ nodes }) => nodes },
                { head: 'Changed', look: 'minor', cell: ({ updatedAt }) => <Ago time={updatedAt} /> },
                { head: 'Actions', look: 'actions', cell: (workflow) => <Actions {...workflow} /> },
              ]}
            />
          )
        }
      </OnN8n>
    </Page>
  )
}
