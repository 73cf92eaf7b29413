import { z } from 'zod'
import { operation } from '../../core/operation.ts'
import { describeIssues, isFilePath, issueShape, macroId, macroSource, page, values } from '../shapes.ts'

const library = () => import('../library.ts')

const summary = z.object({
  id: z.string(),
  name: z.string().optional(),
  description: z.string().optional(),
  version: z.number(),
  tags: z.array(z.string()),
  inputs: z.array(z.string()),
  steps: z.number(),
  tools: z.array(z.string()),
  granted: z.boolean(),
  modifiedAt: z.string(),
  error: z.string().optional().describe('Why its file cannot be read.'),
})

const links = z
  .array(z.object({ from: z.string(), to: z.string(), declared: z.boolean() }))
  .describe('Which step waits for which: declared in depends_on, or because it reads its result.')

export const savedShape = z.object({
  id: z.string(),
  version: z.number(),
  revision: z.string(),
  path: z.string(),
  valid: z.boolean(),
  issues: z.array(issueShape),
})

const list = operation({
  name: 'macro_list',
  description: 'List macros.',
  effect: 'read',
  toolset: 'macros',
  commands: [{ usage: 'macro list [query]', example: 'flowjig macro list backup' }],
  input: z.object({ query: z.string().optional().describe('Words or tags.'), limit: page(100).limit }),
  output: z.object({ total: z.number(), macros: z.array(summary) }),
  handler: async (input, context) => (await library()).listMacros(input, context),
  text: ({ total, macros }) =>
    [
      ...macros.map(({ id, inputs, name, description = name ?? '', error }) =>
        error ? `${id} cannot be read: ${error}` : `${id}(${inputs.join(', ')}) ${description}`,
      ),
      ...(total > macros.length ? [`… and ${total - macros.length} more`] : []),
    ].join('\n') || 'No macros. Record one with record_start, record_stop and macro_create.',
})

const get = operation({
  name: 'macro_get',
  description: "Show a macro's file.",
  effect: 'read',
  toolset: 'macros',
  commands: [{ usage: 'macro get <id>', example: 'flowjig macro get backup --version 1' }],
  input: z.object({ id: macroId, version: z.int().optional() }),
  output: summary.extend({
    macro: values.optional(),
    yaml: z.string(),
    revision: z.string().describe('What macro_save needs to replace this content.'),
    path: z.string(),
    inputSchema: values.optional(),
    links,
    earlierVersions: z.array(z.number()),
  }),
  handler: async ({ id, version }, context) => (await library()).getMacro(id, version, context),
  text: ({ yaml, revision }) => `# revision ${revision}\n${yaml}`,
})

const validate = operation({
  name: 'macro_validate',
  description: 'Check a macro, saved or not, for cycles, unknown tools, bad references and secrets. Calls nothing.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'macro validate [id]', example: 'flowjig macro validate backup.yaml' }],
  input: z
    .object({ id: z.string().optional().describe("A macro's id, or a file."), macro: macroSource.optional() })
    .refine(({ id, macro }) => id || macro, "Give a macro's id, or the macro itself"),
  output: z.object({ valid: z.boolean(), issues: z.array(issueShape), links }),
  local: ({ id, macro }) => isFilePath(id) || isFilePath(macro),
  handler: async (input, context) => (await library()).validateMacro(input, context),
  text: ({ valid, issues }) => [describeIssues(issues), valid ? 'Valid.' : 'Not valid.'].join('\n').trim(),
  failed: ({ valid }) => !valid,
})

const save = operation({
  name: 'macro_save',
  description: 'Save a written macro as its next version. Format: the prompt macro_best_practices.',
  effect: 'write',
  toolset: 'macros',
  commands: [{ usage: 'macro save <id> <macro>', example: 'flowjig macro save backup backup.yaml' }],
  input: z.object({
    id: macroId,
    macro: macroSource,
    revision: z.string().optional().describe('From macro_get, unless new. Refused if changed since.'),
    force: z.boolean().optional().describe('Replace any revision.'),
  }),
  output: savedShape,
  local: ({ macro }) => isFilePath(macro),
  handler: async ({ id, macro, revision = null, force }, context) =>
    (await library()).saveMacro(id, macro, force ? undefined : revision, context),
  text: ({ id, version, path, issues }) => `Saved ${id}, version ${version}, in ${path}.\n${describeIssues(issues)}`,
  failed: ({ valid }) => !valid,
})

const remove = operation({
  name: 'macro_delete',
  description: 'Delete a macro.',
  effect: 'destructive',
  toolset: 'macros',
  commands: [{ usage: 'macro delete <id>', example: 'flowjig macro delete backup' }],
  input: z.object({ id: macroId, hard: z.boolean().optional().describe('Its kept versions too.') }),
  output: z.object({ id: z.string(), hard: z.boolean(), usedBy: z.array(z.string()) }),
  approval: ({ id, hard }) =>
    hard ? { question: `Delete the macro ${id} and all its versions for good?`, grant: 'delete' } : undefined,
  handler: async ({ id, hard = false }, context) => (await library()).deleteMacro(id, hard, context),
  text: ({ id, hard, usedBy }) =>
    `Deleted ${id}${hard ? '' : '; its versions are kept'}.${usedBy.length > 0 ? ` Still called by ${usedBy.join(', ')}.` : ''}`,
})

const grant = operation({
  name: 'macro_grant',
  description: "Let runners run a macro with an editor's rights, until it or a macro that it calls is changed.",
  effect: 'write',
  commands: [{ usage: 'macro grant <id>', example: 'flowjig macro grant nightly_deploy' }],
  input: z.object({ id: macroId, revoke: z.boolean().optional().describe('Take the grant back.') }),
  output: z.object({ id: z.string(), granted: z.boolean() }),
  approval: async ({ id, revoke }, context) =>
    revoke ? undefined : { question: (await library()).grantQuestion(id, context) },
  handler: async ({ id, revoke }, context) => (await library()).setGrant(id, !revoke, context),
  text: ({ id, granted }) => `${id} runs with ${granted ? "an editor's" : "its caller's own"} rights.`,
})

const tool = operation({
  name: 'macro_tool',
  description: 'Show the arguments and outputs of a tool or operation that a step can call.',
  effect: 'read',
  commands: [{ usage: 'macro tool <name>', example: 'flowjig macro tool files__read_text_file' }],
  input: z.object({ name: z.string().describe('As a step names it.') }),
  output: z.object({
    name: z.string(),
    description: z.string(),
    effect: z.string(),
    inputSchema: values,
    outputSchema: values.optional(),
  }),
  handler: async ({ name }, context) => (await library()).describeTool(name, context),
})

const fromSkillFlow = operation({
  name: 'macro_import',
  description: 'Import from SkillFlow: a skill, or a data folder with its skills, sessions and servers.',
  effect: 'write',
  commands: [{ usage: 'macro import <path>', example: 'flowjig macro import ~/skillflow-mcp/data' }],
  input: z.object({
    path: z.string().describe("A skill's file or folder, a session's file, or the data folder."),
    replace: z.boolean().optional().describe('Where a macro has the same id, save the skill as its next version.'),
  }),
  output: z.object({
    macros: z.array(z.object({ id: z.string(), valid: z.boolean(), notes: z.array(z.string()) })),
    recordings: z.array(z.string()),
    upstreams: z.string().optional().describe("What became of the registry's servers."),
    failed: z.array(z.object({ file: z.string(), message: z.string() })),
  }),
  local: () => true,
  handler: async (input, context) => (await import('../skillflow/import.ts')).importSkillFlow(input, context),
  text: ({ macros, recordings, upstreams, failed }) =>
    [
      upstreams ?? [],
      macros.flatMap(({ id, valid, notes }) => [
        `Macro ${id}${valid ? '' : ' (cannot run yet)'}`,
        ...notes.map((note) => `  ${note}`),
      ]),
      recordings.map((id) => `Recording ${id}`),
      failed.map(({ file, message }) => `Not imported, ${file}: ${message}`),
    ]
      .flat()
      .join('\n'),
  failed: ({ failed }) => failed.length > 0,
})

export const macroOperations = [list, get, validate, save, remove, grant, tool, fromSkillFlow]
