import { ShieldCheck } from 'lucide-react'
import { useRead } from '../api/hooks.ts'
import { Copyable } from '../ui/button.tsx'
import { Page } from '../ui/page.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { sections, Tasks } from './task.tsx'

export default function Waiting() {
  return (
    <Page title="Gate" sections={sections}>
      <Loaded query={useRead('gate_list', { only: 'waiting' })}>
        {({ tasks }) =>
          tasks.length > 0 ? (
            <Tasks tasks={tasks} />
          ) : (
            <Empty
              icon={ShieldCheck}
              title="No plan waits for you"
              actions={<Copyable text="flowjig init --client claude" />}
            >
              When a coding agent proposes a plan, you approve it here. To put a project behind the gate, run this in
              it:
            </Empty>
          )
        }
      </Loaded>
    </Page>
  )
}
