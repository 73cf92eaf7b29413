import { FlowjigError } from '../../../core/errors.ts'
import type { Context } from '../../../core/operation.ts'
import { readText } from '../../../platform/files.ts'
import { readWorkflow, type Source } from '../../draft/read.ts'
import { connect, n8nAtHand } from '../../n8n/connect.ts'
import { loadChecker } from '../checker.ts'
import type { Located } from '../issue.ts'
import { syntaxIssues } from '../validate.ts'
import { frameOf } from './frame.ts'
import { narrowed } from './narrow.ts'
import { filesAt } from './targets.ts'

/** A source's issues, with their places in its text. */
export async function locateIssues(context: Context, source: Source, name: string): Promise<Located[]> {
  const { find } = await loadChecker(context)
  const findings = source.unreadable ? [] : find(source.workflow)
  const lines = findings.length + source.problems.length > 0 ? (source.text?.split('\n') ?? []) : []
  const located = [
    ...syntaxIssues(source).map((issue, at) => ({ ...source.problems[at], ...issue })),
    ...findings.map((finding) => {
      const span = source.locate(undefined, finding.path)
      const position = span && narrowed(lines, span, finding, source.workflow)
      return { ...finding.issue, ...position, ...(finding.fix && { fixable: true }) }
    }),
  ]
  return located
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0))
    .map((issue) => {
      const { line, column = 1, endLine = line, endColumn = column + 1 } = issue
      const shown = line && endLine && issue.rule !== 'secret'
      return { source: name, ...issue, ...(shown && { frame: frameOf(lines, { line, column, endLine, endColumn }) }) }
    })
}

/** Works on one file's text. A file that cannot be read is a finding, so that the rest are still seen to. */
export async function withText(file: string, work: (text: string) => Promise<Located[]>): Promise<Located[]> {
  try {
    // The line break marks it as text, even if it is one word.
    const text = readText(file)
    return await work(text.includes('\n') ? text : `${text}\n`)
  } catch (error) {
    if (!(error instanceof FlowjigError) || (error.code !== 'invalid' && error.code !== 'limit')) throw error
    return [{ source: file, rule: 'syntax', severity: 'error', path: '', message: error.message }]
  }
}

async function deployed(context: Context, id: string, local?: boolean): Promise<unknown> {
  const n8n = /^[\w-]+$/.test(id) ? await (local ? connect(context, { local }) : n8nAtHand(context)) : undefined
  if (!n8n)
    throw new FlowjigError(
      'not-found',
      `There is no file or folder ${id}. For a deployed workflow's id, set N8N_BASE_URL and N8N_API_KEY.`,
    )
  return n8n.workflow(id)
}

/** Checks files, folders and deployed workflows. */
export async function checkTargets(context: Context, targets: string[], local?: boolean) {
  const issues: Located[][] = []
  const check = async (input: unknown, name: string) => locateIssues(context, await readWorkflow(context, input), name)
  for (const target of new Set(targets)) {
    const files = filesAt(target)
    if (!files) issues.push(await check(await deployed(context, target, local), target))
    for (const file of files ?? []) issues.push(await withText(file, (text) => check(text, file)))
  }
  return { checked: issues.length, issues: issues.flat() }
}
