import { History } from 'lucide-react'
import { Link } from 'wouter'
import type { Input } from '../api/client.ts'
import { useRead } from '../api/hooks.ts'
import { useParam } from '../ui/hooks.ts'
import { Page, Tabs } from '../ui/page.tsx'
import { Empty } from '../ui/states.tsx'
import { ExecutionTable, pollN8n } from './executions.tsx'
import { OnN8n } from './on-n8n.tsx'
import { sections, studioOf } from './sections.ts'

type Status = NonNullable<Input<'workflow_executions'>['status']> | ''

const statuses = { '': 'All', error: 'Failed', success: 'Succeeded', running: 'Running', waiting: 'Waiting' }

export default function AllExecutions() {
  const [status, setStatus] = useParam<Status>('status', '', statuses)
  const list = useRead('workflow_executions', { status: status || undefined, limit: 100 }, pollN8n)
  const names = new Map(useRead('workflow_list', {}).data?.workflows.map(({ id, name }) => [id, name]))
  return (
    <Page title="Workflows" sections={sections}>
      {list.data && <Tabs look="segments" label="Status" options={statuses} value={status} onChange={setStatus} />}
      <OnN8n query={list}>
        {({ executions }) =>
          executions.length === 0 ? (
            <Empty icon={History} title="No executions to show">
              Activate a workflow, and each of its runs on n8n is listed here.
            </Empty>
          ) : (
            <ExecutionTable
              executions={executions}
              nameOf={({ id, workflowId }) => (
                <Link href={`${studioOf(workflowId)}?panel=executions&execution=${id}`}>
                  {names.get(workflowId) ?? workflowId} <small>#{id}</small>
                </Link>
              )}
            />
          )
        }
      </OnN8n>
    </Page>
  )
}
