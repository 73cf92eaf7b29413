import { z } from 'zod'
import { createRuntime } from '../../src/app/app.ts'
import { appSettings } from '../../src/app/settings.ts'
import type { Operation } from '../../src/core/operation.ts'
import { variablesOf } from '../../src/platform/config.ts'
import { rules } from '../../src/workflows/rules/list.ts'

const notice = 'Generated from the source by `npm run reference`.'

const cell = (text: string) => text.replace(/\|/g, '\\|').replace(/\n/g, ' ')
const code = (text: string) => `\`${text.replace(/\|/g, '\\|')}\``

const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')

type JsonSchema = z.core.JSONSchema.JSONSchema

const jsonSchema = (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })

function typeOf({ type, items, anyOf, enum: choices }: JsonSchema): string {
  if (choices) return choices.join(', ')
  if (anyOf) return [...new Set(anyOf.map(typeOf))].join(' or ')
  if (type === 'array' && items) return `list of ${typeOf(items as JsonSchema)}`
  return [type ?? 'any'].flat().join(' or ')
}

const defaultOf = (field: JsonSchema) => (field.default === undefined ? '' : code(JSON.stringify(field.default)))

function section({ name, description, input, effect, toolset, commands = [], approval }: Operation): string {
  const { properties = {}, required = [] } = jsonSchema(input)
  const rows = Object.entries(properties as Record<string, JsonSchema>).map(([key, field]) => [
    code(key),
    cell(typeOf(field)),
    required.includes(key) ? 'required' : defaultOf(field),
    cell(field.description ?? ''),
  ])
  const facts = [
    `Effect: ${effect}.`,
    toolset ? `MCP toolset: \`${toolset}\`.` : 'Not an MCP tool.',
    approval && "An agent may need the person's approval.",
  ]
  return [
    `### ${name}`,
    description,
    facts.filter(Boolean).join(' '),
    ...commands.map(({ usage, example }) => `\`\`\`sh\n# flowjig ${usage}\n${example}\n\`\`\``),
    rows.length > 0 && table(['Field', 'Type', 'Default', 'Meaning'], rows),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function operationsPage(operations: Operation[]): string {
  const index = operations.map(({ name, commands = [], toolset }) => [
    `[${name}](#${name})`,
    commands.map(({ usage }) => code(usage)).join(', '),
    toolset ?? '',
  ])
  return [
    '# Commands and tools',
    notice,
    'Each operation has one name and one input on every surface. On the command line a field is an argument or a flag ' +
      '(`dryRun` is `--dry-run`), a JSON value can come from a file as `@path`, and `--json` prints the whole output. ' +
      'The exit status is 0 when done, 1 for findings or a failure, and 2 for wrong usage.',
    table(['Operation', 'Command', 'MCP toolset'], index),
    '## Operations',
    ...operations.map(section),
  ].join('\n\n')
}

function settingsPage(groups: { schema: z.ZodObject }[]): string {
  const settings = new Map(groups.flatMap(({ schema }) => Object.entries(schema.shape)))
  const rows = [...settings].map(([key, schema]) => {
    const field = jsonSchema(schema)
    const variables = variablesOf(key, schema).map(code).join(', ')
    return [code(key), variables, cell(typeOf(field)), defaultOf(field), cell(field.description ?? '')]
  })
  return [
    '# Settings',
    notice,
    "An option of the SDK outranks a variable, which outranks the key in `config.json` in Flowjig's home. " +
      'In a variable, a list is separated by commas. Two settings say where things are, and so cannot be in that file:',
    table(
      ['Option', 'Variable', 'Default', 'Holds'],
      [
        [
          '`home`',
          '`FLOWJIG_HOME`',
          "the platform's data folder",
          'Your data: `config.json`, macros, skills, the database.',
        ],
        ['`cache`', '`FLOWJIG_CACHE`', "the platform's cache folder", 'What can be downloaded or built again.'],
      ],
    ),
    table(['Key', 'Variables', 'Type', 'Default', 'Meaning'], rows),
  ].join('\n\n')
}

const rulesPage = () =>
  [
    '# Rules',
    notice,
    'An error will fail or do the wrong thing, and blocks a deploy. A warning is worth a look. Some rules report a ' +
      'doubtful case as a warning. The `disabledRules` setting switches rules off.',
    table(
      ['Rule', 'Severity', 'Finds', 'Repair'],
      rules.map(({ id, severity, description, repair = '' }) => [code(id), severity, cell(description), cell(repair)]),
    ),
  ].join('\n\n')

/** The generated pages, by path. */
export function referencePages(): [string, string][] {
  const { operations, capabilities } = createRuntime()
  return [
    ['docs/reference/rules.md', `${rulesPage()}\n`],
    ['docs/reference/operations.md', `${operationsPage([...operations.values()])}\n`],
    [
      'docs/reference/settings.md',
      `${settingsPage([appSettings, ...capabilities.flatMap((each) => each.settings ?? [])])}\n`,
    ],
  ]
}
