import { PenLine } from 'lucide-react'
import { useMemo } from 'react'
import { useRead } from '../api/hooks.ts'
import { LinkButton } from '../ui/button.tsx'
import { Page } from '../ui/page.tsx'
import { Loaded } from '../ui/states.tsx'
import { Badge } from '../ui/status.tsx'
import { open } from './document.ts'
import { RunView } from './run-view.tsx'

const parent = { href: '/macros/runs', label: 'Runs' }

export default function RunPage({ id }: { id: string }) {
  const status = useRead('run_status', { id })
  const run = status.data
  const saved = useRead('macro_get', run && { id: run.macro, version: run.version })
  const yaml = saved.data?.yaml
  const opened = useMemo(() => open(yaml ?? ''), [yaml])
  if (!run || !saved.isFetched) {
    return (
      <Page title="Run" parent={parent}>
        <Loaded query={status}>{() => null}</Loaded>
      </Page>
    )
  }
  const edit = (
    <LinkButton icon={PenLine} href={`/macros/edit/${run.macro}`}>
      Open the macro
    </LinkButton>
  )
  const badges = (
    <>
      <Badge>Version {run.version}</Badge>
      <small>
        {id} · by {run.actor}
      </small>
    </>
  )
  return (
    <Page fill title={run.macro} parent={parent} badges={badges} actions={edit}>
      <RunView runId={id} opened={'problem' in opened ? undefined : opened} />
    </Page>
  )
}
