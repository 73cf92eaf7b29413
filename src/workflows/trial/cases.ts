import { existsSync, readdirSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { FlowjigError } from '../../core/errors.ts'
import { readText } from '../../platform/files.ts'
import { readYaml } from '../../platform/yaml.ts'

const subsets = z.array(z.record(z.string(), z.unknown()))

const savedCase = z.strictObject({
  name: z.string().optional(),
  trigger: z.string().optional(),
  input: z.unknown().optional(),
  outputs: z.record(z.string(), z.unknown()).optional(),
  timeout: z.int().min(1).optional(),
  expect: z
    .strictObject({
      status: z.int().optional(),
      body: z.unknown().optional(),
      items: z.record(z.string(), z.union([z.int(), subsets])).optional(),
      sent: z.record(z.string(), z.union([z.int(), subsets])).optional(),
      error: z.string().optional(),
    })
    .default({}),
})

export type Case = z.output<typeof savedCase>

const format = z.strictObject({
  version: z.literal(1, 'This file is for a newer Flowjig.').optional(),
  workflow: z.string().optional(),
  cases: z.array(savedCase).min(1),
})

const casesEnding = /\.cases\.ya?ml$/i
const workflowEndings = ['.yaml', '.yml', '.json']

function casesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && !name.startsWith('.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name)
      return entry.isDirectory() ? casesUnder(path) : casesEnding.test(path) ? [path] : []
    })
}

/** The files of cases that these paths stand for: such a file, the workflow beside one, or a folder of them. */
export function findCases(paths: string[]): string[] {
  const found = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) throw new FlowjigError('not-found', `There is no file or folder ${path}.`)
    const beside = ['.cases.yaml', '.cases.yml'].map((ending) => path.replace(/\.\w+$/, '') + ending)
    const files = stats.isDirectory()
      ? casesUnder(path).sort()
      : casesEnding.test(path)
        ? [path]
        : beside.filter(existsSync)
    if (files.length > 0) return files
    throw new FlowjigError(
      'not-found',
      `There are no cases for ${path}. Save them beside NAME.yaml as NAME.cases.yaml.`,
    )
  })
  return [...new Set(found)]
}

export function readCases(path: string): { workflow: string; cases: Case[] } {
  const { value } = readYaml(readText(path))
  if (value === null) throw new FlowjigError('invalid', 'It is empty. List its cases under `cases:`.')
  const file = format.safeParse(value)
  if (!file.success) throw new FlowjigError('invalid', z.prettifyError({ issues: file.error.issues.slice(0, 20) }))
  const beside = workflowEndings.map((ending) => path.replace(casesEnding, ending))
  const workflow = file.data.workflow ? resolve(dirname(path), file.data.workflow) : beside.find(existsSync)
  if (!workflow)
    throw new FlowjigError('not-found', `There is no workflow ${beside[0]} beside it. Name one with \`workflow:\`.`)
  return { workflow, cases: file.data.cases }
}
