import { readFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'yaml'
import type { Flowjig } from '../../src/surfaces/sdk/index.ts'
import type { Catalog } from '../../src/workflows/catalog/catalog.ts'
import type { Workflow } from '../../src/workflows/workflow.ts'

interface Case {
  input?: Record<string, unknown>
  outputs?: Record<string, unknown>
  status?: number
  body?: unknown
  sent?: Record<string, string[][]>
}

export interface Request {
  id: string
  text: string
  cases: Case[]
}

export const readRequests = (path: string): Request[] => parse(readFileSync(path, 'utf8'))

/** How a trial differs from what the case expects. Cases name nodes by type, as the writer chooses their names. */
export async function faultsOf(jig: Flowjig, catalog: Catalog, workflow: Workflow, expected: Case): Promise<string[]> {
  const named = (pattern: string) =>
    workflow.nodes
      .filter(({ type, typeVersion, parameters }) => {
        const operation = catalog.node(type, typeVersion)?.view(parameters).value('operation')
        return new RegExp(`^${pattern}(:|$)`).test(`${catalog.shortName(type)}:${operation}`)
      })
      .map(({ name }) => name)
  const outputs = Object.entries(expected.outputs ?? {}).flatMap(([key, value]) =>
    (key.includes(' ') ? [key] : named(key)).map((name) => [name, value]),
  )
  const { error, response, steps } = await jig.trial(
    { ...workflow },
    { input: expected.input, outputs: Object.fromEntries(outputs) },
  )

  const faults = error ? [`${error.node}: ${error.message}`] : []
  const answer = { status: expected.status ?? 200, body: expected.body }
  if ('body' in expected && !isDeepStrictEqual(JSON.parse(JSON.stringify(response ?? null)), answer)) {
    faults.push(`answered ${JSON.stringify(response)}`)
  }
  for (const [pattern, calls] of Object.entries(expected.sent ?? {})) {
    const sent = steps
      .filter(({ node }) => named(pattern).includes(node))
      .flatMap((step) => step.sent.map((each) => JSON.stringify(each)))
    const isSent = (texts: string[]) => sent.some((call) => texts.every((text) => call.includes(text)))
    if (sent.length !== calls.length || !calls.every(isSent)) faults.push(`${pattern} sent [${sent}]`)
  }
  return faults
}
