import { useAction, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { words } from '../ui/format.ts'
import { Loaded, Notice } from '../ui/states.tsx'
import { Table } from '../ui/table.tsx'
import { Ago, DiffLines } from '../ui/text.tsx'
import { toast } from '../ui/toasts.tsx'

export function HistoryPanel({ id }: { id: string }) {
  const preview = useAction('workflow_rollback')
  const restore = useAction('workflow_rollback', {
    onDone({ unpublished }) {
      preview.reset()
      toast(unpublished ? 'Restored. It is not live until you activate it.' : 'Restored.')
    },
  })
  const version = preview.input?.version
  return (
    <Loaded query={useRead('workflow_history', { id })}>
      {({ versions }) =>
        versions.length === 0 ? (
          <Notice tone="plain">Each save from Flowjig keeps the version that it replaces here.</Notice>
        ) : (
          <>
            <Table
              label="Earlier versions"
              rows={versions}
              keyOf={(each) => each.version}
              columns={[
                { head: 'Version', look: 'main', cell: (each) => `Version ${each.version}` },
                { head: 'Kept on', look: 'minor', cell: ({ reason }) => words(reason) },
                { head: 'Nodes', look: 'number minor', cell: ({ nodes }) => nodes },
                { head: 'Kept', cell: ({ savedAt }) => <Ago time={savedAt} /> },
                {
                  head: 'Actions',
                  look: 'actions',
                  cell: (each) => (
                    <Button action={preview} onClick={() => preview.run({ id, version: each.version, dryRun: true })}>
                      Restore…
                    </Button>
                  ),
                },
              ]}
            />
            {preview.data && (
              <Dialog
                wide
                title={`Restore version ${version}`}
                onClose={preview.reset}
                onSubmit={() => restore.run({ id, version })}
                actions={
                  <Button primary type="submit" action={restore}>
                    Restore
                  </Button>
                }
              >
                <DiffLines lines={(preview.data.diff || 'It is the same as the saved one.').split('\n')} />
              </Dialog>
            )}
          </>
        )
      }
    </Loaded>
  )
}
