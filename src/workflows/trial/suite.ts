import pLimit from 'p-limit'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { connect } from '../n8n/connect.ts'
import { ApiError, ProviderError } from '../n8n/errors.ts'
import { formatIssue } from '../rules/issue.ts'
import { findCases, readCases } from './cases.ts'
import { shortfalls } from './expect.ts'
import { errorsIn, subjectOf, tryOut } from './trial.ts'

/** Most of a trial is waiting for n8n to publish and unpublish, so a few at once cost little more than one. */
const atOnce = 4

/** A fault in one file or case fails that alone. An n8n that cannot be used ends the run. */
function asFailure(error: unknown): string[] {
  const general = error instanceof ProviderError || (error instanceof ApiError && error.code === 'denied')
  if (general || !(error instanceof FlowjigError)) throw error
  return [messageOf(error)]
}

export async function runCases(context: Context, { paths, local }: { paths: string[]; local?: boolean }) {
  const files = findCases(paths)
  await connect(context, { local })
  const limit = pLimit(atOnce)

  async function runFile(file: string) {
    const { workflow, cases } = readCases(file)
    const subject = await subjectOf(context, { workflow, local })
    const errors = (await errorsIn(context, subject)).map(formatIssue)
    if (errors.length > 0) return [{ name: 'checking', failures: errors }]
    const names = subject.workflow.nodes.map(({ name }) => name)
    return limit.map(cases, async (each, at) => ({
      name: each.name ?? `case ${at + 1}`,
      failures: await tryOut(context, subject, each).then((seen) => shortfalls(each.expect, seen, names), asFailure),
    }))
  }
  const results = await Promise.all(
    files.map(async (file) => {
      const cases = await runFile(file).catch((error) => [{ name: 'reading', failures: asFailure(error) }])
      return cases.map((each) => ({ file, ...each, passed: each.failures.length === 0 }))
    }),
  )
  const cases = results.flat()
  const passed = cases.filter((each) => each.passed).length
  return { passed, failed: cases.length - passed, cases }
}
