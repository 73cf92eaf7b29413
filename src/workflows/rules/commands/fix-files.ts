import { FlowjigError } from '../../../core/errors.ts'
import type { Context } from '../../../core/operation.ts'
import { writeFile } from '../../../platform/files.ts'
import { readWorkflow } from '../../draft/read.ts'
import type { Change, Located } from '../issue.ts'
import { mend } from '../validate.ts'
import { locateIssues, withText } from './check-files.ts'
import { filesAt } from './targets.ts'

/** Repairs files in place. What is left is looked for in the new text, so that its lines are right. */
export async function fixTargets(context: Context, targets: string[], dryRun?: boolean) {
  const files = new Set(
    targets.flatMap((target) => {
      const found = filesAt(target)
      if (!found) throw new FlowjigError('not-found', `There is no file or folder ${target}.`)
      return found
    }),
  )
  const fixes: (Change & { source: string })[][] = []
  const issues: Located[][] = []
  for (const file of files) {
    const left = await withText(file, async (text) => {
      const mended = await mend(context, text)
      if (mended.fixes.length === 0) return locateIssues(context, mended.source, file)
      const changed = await mended.source.rewrite(mended.workflow)
      if (!dryRun) writeFile(file, changed)
      fixes.push(mended.fixes.map((fix) => ({ source: file, ...fix })))
      return locateIssues(context, await readWorkflow(context, changed), file)
    })
    issues.push(left)
  }
  return { checked: files.size, fixes: fixes.flat(), issues: issues.flat() }
}
