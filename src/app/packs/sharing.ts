import { z } from 'zod'
import { operation } from '../../core/operation.ts'
import { digestShape, listedShape, type Outcome, outcomeShape, packName, reviewShape } from './shapes.ts'
import { lines, outcomeText, reviewText } from './text.ts'

const installing = () => import('./install.ts')

const source = z
  .string()
  .min(1)
  .describe('A name from a list, ./folder, a git URL or github:owner/repository; then /folder and #ref if wanted.')

const consent = {
  digest: digestShape.optional().describe('Go ahead, if the pack is exactly the one that was shown with this digest.'),
  yes: z.boolean().optional().describe('Go ahead with whatever the source holds.'),
  pin: z.boolean().optional().describe('Hold it there: updates pass it over.'),
}

const isUndone = ({ status }: Outcome) => status === 'shown' || status === 'failed'

const make = operation({
  name: 'pack_make',
  description: 'Make a pack of macros, drafts and skills, or add to one and check it. A secret in it is refused.',
  effect: 'write',
  commands: [
    {
      usage: 'pack make <folder>',
      example: 'flowjig pack make office --description "Office chores" --macro backup --draft greet.yaml',
    },
  ],
  input: z.object({
    folder: z.string().min(1).describe("The pack's folder."),
    name: packName.optional().describe("By default, the folder's."),
    description: z.string().optional().describe('What the pack is for.'),
    version: z.string().optional().describe('Such as 1.2.0.'),
    macro: z.array(z.string()).optional().describe('A macro to copy in, with those that it calls.'),
    draft: z.array(z.string()).optional().describe("A draft's file, or an export of n8n's, to copy in."),
    skill: z.array(z.string()).optional().describe('An installed skill to copy in.'),
    force: z.boolean().optional().describe("Replace the pack's files that differ."),
  }),
  output: reviewShape,
  local: () => true,
  approval: ({ folder, macro = [], draft = [], skill = [], force }) => ({
    question: lines([
      `Write a pack in ${folder}${force ? ', replacing files there' : ''}?`,
      ...[...macro, ...draft, ...skill].map((each) => `  with ${each}`),
    ]),
  }),
  handler: async (input, context) => (await import('./make.ts')).makePack(input, context),
  text: reviewText,
})

const search = operation({
  name: 'pack_search',
  description: 'Search the lists of packs that the packLists setting names.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'pack search [query...]', example: 'flowjig pack search backups' }],
  input: z.object({
    query: z.string().max(1000).optional().describe('Words. Without any, every pack.'),
    limit: z.int().min(1).default(20).describe('How many.'),
  }),
  output: z.object({
    total: z.number(),
    packs: z.array(listedShape.extend({ installed: z.boolean() })),
    problems: z.array(z.string()),
  }),
  handler: async (input, context) => (await import('./lists.ts')).searchPacks(input, context),
  text: ({ total, packs, problems }) =>
    lines([
      ...packs.flatMap(({ name, installed, description, source }) => [
        `${name}${installed ? ' (installed)' : ''}: ${description.slice(0, 200)}`,
        `  ${source}`,
      ]),
      total > packs.length && `… and ${total - packs.length} more`,
      total === 0 && 'No pack was found.',
      ...problems,
    ]),
  failed: ({ problems }) => problems.length > 0,
})

const show = operation({
  name: 'pack_show',
  description: 'Show what a pack holds, which upstreams and credentials it needs, and what it can write.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'pack show <source>', example: 'flowjig pack show github:example/office' }],
  input: z.object({ source }),
  output: reviewShape,
  local: () => true,
  handler: async ({ source }, context) => (await installing()).showPack(source, context),
  text: reviewText,
})

const install = operation({
  name: 'pack_install',
  description: 'Install a pack. Without its digest or yes, only show it. Nothing in it is run, and nothing is granted.',
  effect: 'write',
  toolset: 'admin',
  commands: [{ usage: 'pack install <source>', example: 'flowjig pack install github:example/office#v1.0.0' }],
  input: z.object({ source, ...consent }),
  output: outcomeShape,
  local: () => true,
  approval: async (input, context) => (await installing()).approvalFor(input, context),
  handler: async (input, context) => (await (await installing()).carryOut(input, context))[0] as Outcome,
  text: outcomeText,
  failed: isUndone,
})

const update = operation({
  name: 'pack_update',
  description: 'Update a pack, or all that are not pinned. Without its digest or yes, only show what would change.',
  effect: 'write',
  toolset: 'admin',
  commands: [{ usage: 'pack update [name]', example: 'flowjig pack update office --ref v1.1.0' }],
  input: z
    .object({
      name: packName.optional().describe('An installed pack. By default, all.'),
      ref: z.string().min(1).optional().describe('Move to this branch, tag or commit, and follow it from now on.'),
      ...consent,
      force: z.boolean().optional().describe('Where you edited a file that it changes, set your edit aside.'),
    })
    .refine(({ name, ref, digest }) => name || !(ref || digest), 'A ref or a digest needs the name of a pack'),
  output: z.object({ packs: z.array(outcomeShape) }),
  local: () => true,
  approval: async (input, context) => (await installing()).approvalFor(input, context),
  handler: async (input, context) => ({ packs: await (await installing()).carryOut(input, context) }),
  text: ({ packs }) => packs.map(outcomeText).join('\n\n') || 'No packs are installed.',
  failed: ({ packs }) => packs.some(isUndone),
})

export const sharingOperations = [make, search, show, install, update]
