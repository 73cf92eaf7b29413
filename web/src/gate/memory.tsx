import { Brain, Check, Trash2 } from 'lucide-react'
import type { Output } from '../api/client.ts'
import { steady, useAction, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { baseName, count, words } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Page, Tabs } from '../ui/page.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Table } from '../ui/table.tsx'
import { Ago } from '../ui/text.tsx'
import { sections } from './task.tsx'

const filters = { '': 'All', proposed: 'Proposed', kept: 'Kept', faded: 'Faded' }

function Actions({ id, status, text }: Output<'memory_list'>['memories'][number]) {
  const [keep, forget] = [useAction('memory_keep'), useAction('memory_forget')]
  return (
    <div className="row end">
      {status !== 'kept' && (
        <Button icon={Check} action={keep} onClick={() => keep.run({ ids: [id] })}>
          Keep
        </Button>
      )}
      <Confirm
        danger
        icon={Trash2}
        action={forget}
        question="Forget this?"
        consequence={text}
        verb="Forget"
        onConfirm={() => forget.run({ ids: [id] })}
      />
    </div>
  )
}

export default function Memory() {
  const [status, setStatus] = useParam<keyof typeof filters>('status', '', filters)
  return (
    <Page title="Gate" sections={sections}>
      <Tabs look="segments" label="Show" options={filters} value={status} onChange={setStatus} />
      <Loaded query={useRead('memory_list', { status: status || undefined, limit: 1000 }, steady)}>
        {({ memories }) =>
          memories.length === 0 ? (
            <Empty icon={Brain} title="No memories to show">
              Agents propose what is worth remembering about a project, with <code>memory_propose</code>. Only what you
              keep here is brought to later tasks.
            </Empty>
          ) : (
            <Table
              label="Memories"
              rows={memories}
              keyOf={({ id }) => id}
              columns={[
                {
                  head: 'Memory',
                  look: 'main',
                  cell: ({ text, kind, project, accepted, createdAt }) => (
                    <>
                      <p className="prose">{text}</p>
                      <small>
                        {words(kind)} · {baseName(project)} · used {count(accepted, 'time')} · <Ago time={createdAt} />
                      </small>
                    </>
                  ),
                },
                { head: 'Status', look: 'minor', cell: (memory) => <Status of={memory.status} /> },
                { head: 'Actions', look: 'actions', cell: (memory) => <Actions {...memory} /> },
              ]}
            />
          )
        }
      </Loaded>
    </Page>
  )
}
