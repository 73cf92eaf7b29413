import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { appSettings } from '../../src/app/settings.ts'
import { variablesOf } from '../../src/platform/config.ts'
import * as sdk from '../../src/surfaces/sdk/index.ts'
import { rules } from '../../src/workflows/rules/list.ts'
import { app, mcp } from '../harness.ts'
import { macroApp } from '../macros.ts'
import { pageOf, spansOf } from './pages.ts'

/** The second cell of each row, which is Flowjig's. */
const cells = pageOf('docs/coming-from.md').prose.match(/(?<=^\|[^|\n]+\| ).*/gm)

function keysIn(schema): string[] {
  if (typeof schema !== 'object' || !schema) return []
  return [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysIn)]
}

async function servedNames(): Promise<string[]> {
  const { home, put } = macroApp()
  put('example', { steps: [{ id: 'one', value: 1 }] })
  const { client } = await mcp({ env: { FLOWJIG_HOME: home } })
  return [
    ...(await client.listTools()).tools.map(({ name }) => name.replace('__example', '__<id>')),
    ...(await client.listPrompts()).prompts.map(({ name }) => name),
    ...(await client.listResources()).resources.map(({ uri }) => uri),
    ...(await client.listResourceTemplates()).resourceTemplates.map(({ uriTemplate }) => uriTemplate),
  ]
}

test('each Flowjig name in the tables exists', async () => {
  const { capabilities, operations } = app().runtime
  const settings = [appSettings, ...capabilities.flatMap((each) => each.settings ?? [])]
  const jig = new sdk.Flowjig()
  onTestFinished(() => jig.close())
  const names = new Set([
    ...(await servedNames()),
    ...[...operations.values()].filter(({ toolset }) => toolset === 'admin').map(({ name }) => `${name}†`),
    'FLOWJIG_HOME',
    ...settings.flatMap(({ schema }) =>
      Object.entries(schema.shape).flatMap(([key, field]) => [key, ...variablesOf(key, field)]),
    ),
    ...Object.keys(sdk),
    ...Object.getOwnPropertyNames(Object.getPrototypeOf(jig)).map((method) => `jig.${method}()`),
    ...rules.map(({ id }) => id),
    ...keysIn(JSON.parse(readFileSync(new URL('../../schemas/macro.schema.json', import.meta.url), 'utf8'))),
  ])

  // commands.test.ts parses the command lines. A field belongs to the operation that its cell starts with.
  const missing = cells.flatMap((cell) => {
    const spans = spansOf(cell.replaceAll('`†', '†`')).filter((span) => !span.startsWith('flowjig '))
    const owner = operations.get(spans[0]?.replace(/^jig\.(\w+)\(\)/, 'workflow_$1'))
    const fields = { ...owner?.input.shape, ...owner?.output.shape }
    return spans.filter((span) => !names.has(span) && !Object.hasOwn(fields, span))
  })
  expect(cells.length).toBeGreaterThan(60)
  expect(missing).toEqual([])
})
