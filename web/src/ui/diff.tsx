import { structuredPatch } from 'diff'
import { Download } from 'lucide-react'
import { useMemo } from 'react'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'
import { download } from './format.ts'
import { DiffLines } from './text.tsx'

export function Diff({ before, after }: { before: string; after: string }) {
  const lines = useMemo(
    () =>
      structuredPatch('', '', before, after, '', '', { context: 2, timeout: 2000 })?.hunks.flatMap((hunk) => [
        `@ line ${hunk.oldStart}`,
        ...hunk.lines.filter((line) => !line.startsWith('\\')),
      ]) ?? ['The two differ in too many places to show.'],
    [before, after],
  )
  return <DiffLines lines={lines.length > 0 ? lines : ['The two texts are the same.']} />
}

interface ConflictProps {
  name: string
  theirs: string
  mine: string
  onKeepTheirs(): void
  onSaveMine(): void
  onClose(): void
}

/** Whichever the person chooses, neither version is lost. */
export function Conflict({ name, theirs, mine, onKeepTheirs, onSaveMine, onClose }: ConflictProps) {
  const keepTheirs = () => {
    download(`${name}.yaml`, mine)
    onKeepTheirs()
    onClose()
  }
  return (
    <Dialog
      wide
      title="It changed while you were editing"
      onClose={onClose}
      actions={
        <>
          <Button icon={Download} onClick={keepTheirs}>
            Download mine, load theirs
          </Button>
          <Button primary onClick={onSaveMine}>
            Save mine as the next version
          </Button>
        </>
      }
    >
      <p>
        Nothing was saved. Lines with − are in the saved version, and lines with + in yours. If you save yours, the
        other stays in the history.
      </p>
      <Diff before={theirs} after={mine} />
    </Dialog>
  )
}
