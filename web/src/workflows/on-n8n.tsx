import type { UseQueryResult } from '@tanstack/react-query'
import { Play, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { hasCode } from '../api/client.ts'
import { useAction, useIdentity } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Empty, Loaded, Loading } from '../ui/states.tsx'
import { Prose } from '../ui/text.tsx'

function NoN8n({ message }: { message: string }) {
  const start = useAction('local_start')
  const { remote } = useIdentity()
  const actions = !remote && (
    <div className="stack">
      <Button primary icon={Play} action={start} onClick={() => start.run({})}>
        Install and start a local n8n
      </Button>
      {start.busy && <Loading>{start.progress ?? 'Starting…'}</Loading>}
    </div>
  )
  return (
    <Empty icon={Unplug} title="Connect an n8n" actions={actions}>
      <Prose>{message}</Prose> You can write, check and repair workflows without one.
    </Empty>
  )
}

/** As `Loaded`, for a read that has no input to get wrong: a usage error means that n8n is not set up. */
export function OnN8n<T>({ query, children }: { query: UseQueryResult<T>; children(data: T): ReactNode }) {
  if (query.error && hasCode(query.error, 'usage')) return <NoN8n message={query.error.message} />
  return <Loaded query={query}>{children}</Loaded>
}
