import { Page } from '../ui/page.tsx'
import { RunList } from './run-table.tsx'
import { sections } from './sections.ts'

export default function Runs() {
  return (
    <Page title="Macros" sections={sections}>
      <RunList />
    </Page>
  )
}
