import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Diff } from '../ui/diff.tsx'
import { type Finding, Findings } from '../ui/findings.tsx'
import { count } from '../ui/format.ts'
import type { WorkingCopy } from '../ui/working-copy.ts'

export function Repair(props: { copy: WorkingCopy; repaired: string; findings: Finding[]; onClose(): void }) {
  const { copy, repaired, onClose } = props
  const fixes = props.findings.flatMap(({ repairable, ...fix }) => (repairable ? fix : []))
  const apply = () => {
    copy.change(repaired)
    onClose()
  }
  return (
    <Dialog
      wide
      title={`Repair ${count(fixes.length, 'mistake')}`}
      onClose={onClose}
      onSubmit={apply}
      actions={
        <Button primary type="submit">
          Apply
        </Button>
      }
    >
      <Findings findings={fixes} />
      <Diff before={copy.text} after={repaired} />
    </Dialog>
  )
}
