import { ListChecks } from 'lucide-react'
import { useState } from 'react'
import { steady, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { useParam } from '../ui/hooks.ts'
import { Page, Tabs } from '../ui/page.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { sections, Tasks } from './task.tsx'

const filters = { '': 'All', open: 'Open', closed: 'Closed' }
const limit = 50

export default function AllTasks() {
  const [only, setOnly] = useParam<keyof typeof filters>('only', '', filters)
  const [offset, setOffset] = useState(0)
  const list = useRead('gate_list', { only: only || undefined, limit, offset }, steady)
  const total = list.data?.total ?? 0
  const filter = (next: keyof typeof filters) => {
    setOnly(next)
    setOffset(0)
  }
  return (
    <Page title="Gate" sections={sections}>
      <div className="row">
        <Tabs look="segments" label="Show" options={filters} value={only} onChange={filter} />
        {offset > 0 && <Button onClick={() => setOffset(offset - limit)}>Newer</Button>}
        {offset + limit < total && <Button onClick={() => setOffset(offset + limit)}>Older</Button>}
      </div>
      <Loaded query={list}>
        {({ tasks }) =>
          tasks.length > 0 ? (
            <Tasks tasks={tasks} />
          ) : (
            <Empty icon={ListChecks} title="No tasks to show">
              Give a coding agent a job in a project where you ran <code>flowjig init</code>. Its plan and the evidence
              of its checks appear here.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  )
}
