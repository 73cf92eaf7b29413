import { count } from '../../../core/values.ts'
import { type Change, formatIssue, type Issue, type Located } from '../issue.ts'

/** `2 errors, 1 warning` */
function tally(issues: Issue[]): string {
  const of = (wanted: string) => count(issues.filter(({ severity }) => severity === wanted).length, wanted)
  return `${of('error')}, ${of('warning')}`
}

function entry({ source, line, column, frame, ...issue }: Located): string {
  const heading = `${line ? `${source}:${line}:${column}` : source} ${formatIssue(issue)}`
  return frame ? `${heading}\n${frame.replace(/^/gm, '  ')}` : heading
}

/** What the validate and fix commands print. */
export function fileReport(output: {
  checked: number
  issues: Located[]
  fixes?: (Change & { source: string })[]
  dryRun?: boolean
}): string {
  const { checked, issues, fixes, dryRun } = output
  const fixable = issues.filter((issue) => issue.fixable).length
  const mended = fixes ? `${count(fixes.length, 'fix', 'fixes')}${dryRun ? ' (not written)' : ''}, ` : ''
  const hint = !fixes && fixable > 0 ? ` \`flowjig fix\` mends ${fixable} of these.` : ''
  return [
    ...(fixes ?? []).map(({ source, ...fix }) => `${source} ${formatIssue(fix)}`),
    ...issues.map(entry),
    `${count(checked, 'workflow')}: ${mended}${tally(issues)}.${hint}`,
  ].join('\n')
}

/** More than a model can act on at once. */
const mostLines = 40

/** What workflow_validate answers. */
export function reply(output: { valid: boolean; issues: Issue[]; fixes: Change[]; workflow?: string }): string {
  const { valid, issues, fixes, workflow } = output
  const capped = (list: (Issue | Change)[]) => [
    ...list.slice(0, mostLines).map(formatIssue),
    ...(list.length > mostLines ? [`…and ${list.length - mostLines} more.`] : []),
  ]
  const verdict = `${valid ? 'Valid' : 'Not valid'}${workflow ? ' after repair' : ''}${issues.length > 0 ? `: ${tally(issues)}` : ''}.`
  const repaired = workflow ? ['Go on with this repaired version:', workflow] : []
  return [verdict, ...capped(fixes), ...capped(issues), ...repaired].join('\n')
}
