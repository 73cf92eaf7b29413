import type { z } from 'zod'
import { redactEchoes } from '../../platform/secrets.ts'
import { gistOf } from '../n8n/diagnose.ts'
import { sampleOf } from '../n8n/sample.ts'
import type { Item } from '../n8n/stored.ts'
import type { Workflow } from '../workflow.ts'
import type { Observed } from './observe.ts'
import type { trialResult } from './result.ts'

const shownRequests = 20

const withFiles = ({ json, binary }: Item) => ({ ...gistOf(json), ...(binary && { $files: Object.keys(binary) }) })

const withoutBlanks = (sent: Record<string, unknown>) =>
  Object.fromEntries(
    Object.entries(sent).filter(
      ([key, value]) => key === 'body' || !['{}', '[]', undefined].includes(JSON.stringify(value)),
    ),
  )

/** What a trial showed, cut down and with secrets hidden. */
export function reportOf(observed: Observed, { nodes }: Workflow): Omit<z.output<typeof trialResult>, 'issues' | 'ms'> {
  const { error, steps, response, empty, notReached } = redactEchoes(observed, [nodes, observed])
  return {
    ok: !error,
    error,
    steps: steps.map(({ items, sent, ...step }) => ({
      ...step,
      items: items.length,
      sample: items[0] && sampleOf(withFiles(items[0]), 300),
      calls: sent.length,
      sent: sent.slice(0, shownRequests).map((each) => sampleOf(withoutBlanks(each), 1500)),
    })),
    response: response && { status: response.status, body: sampleOf(response.body, 4000) },
    empty: sampleOf(empty, Number.POSITIVE_INFINITY),
    notReached,
  }
}
