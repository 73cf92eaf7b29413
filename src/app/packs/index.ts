import { z } from 'zod'
import type { Capability } from '../../core/capability.ts'
import { operation } from '../../core/operation.ts'
import { deployOperation } from '../../workflows/n8n/operations/deploy.ts'
import { usesLocal } from '../../workflows/n8n/settings.ts'
import { installedShape, packName, packSettings } from './shapes.ts'
import { sharingOperations } from './sharing.ts'
import { lines, titleOf } from './text.ts'

const installed = () => import('./installed.ts')

const name = packName.describe('An installed pack.')
const draft = z.string().min(1).describe("One of the pack's drafts.")

const list = operation({
  name: 'pack_list',
  description: 'List the installed packs, with what each holds and the files that you have edited.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'pack list', example: 'flowjig pack list' }],
  input: z.object({ limit: z.int().min(1).default(100).describe('How many.') }),
  output: z.object({ total: z.number(), packs: z.array(installedShape), problems: z.array(z.string()) }),
  handler: async ({ limit }, context) => (await installed()).listPacks(limit, context),
  text: ({ total, packs, problems }) =>
    lines([
      ...packs.flatMap((pack) => [
        `${titleOf(pack)}${pack.pinned ? ' (pinned)' : ''}: ${pack.description}`,
        `  from ${pack.source}${pack.commit ? ` at ${pack.commit.slice(0, 12)}` : ''}`,
        ...(['macros', 'drafts', 'skills', 'edited'] as const).map(
          (kind) => pack[kind].length > 0 && `  ${kind}: ${pack[kind].join(', ')}`,
        ),
      ]),
      ...problems,
      total > packs.length + problems.length && `… and ${total - packs.length - problems.length} more`,
      total === 0 && 'No packs are installed.',
    ]),
  failed: ({ problems }) => problems.length > 0,
})

const pin = operation({
  name: 'pack_pin',
  description: 'Hold a pack as it is, so that updates pass it over.',
  effect: 'write',
  commands: [{ usage: 'pack pin <name>', example: 'flowjig pack pin office' }],
  input: z.object({ name }),
  output: installedShape,
  approval: ({ name }) => ({ question: `Pin the pack ${name}, so that it gets no updates?` }),
  handler: async ({ name }, context) => (await installed()).pinPack(name, true, context),
  text: (pack) => lines([`${titleOf(pack)} is pinned at ${pack.commit?.slice(0, 12) ?? `digest ${pack.digest}`}.`]),
})

const unpin = operation({
  name: 'pack_unpin',
  description: 'Let a pinned pack be updated again.',
  effect: 'write',
  commands: [{ usage: 'pack unpin <name>', example: 'flowjig pack unpin office' }],
  input: z.object({ name }),
  output: installedShape,
  approval: ({ name }) => ({ question: `Unpin the pack ${name}, so that updates reach it?` }),
  handler: async ({ name }, context) => (await installed()).pinPack(name, false, context),
  text: ({ name, source }) => lines([`${name} follows ${source} again.`]),
})

const remove = operation({
  name: 'pack_remove',
  description: 'Remove a pack with its macros, drafts and skills. Workflows that were deployed from it stay.',
  effect: 'destructive',
  commands: [{ usage: 'pack remove <name>', example: 'flowjig pack remove office' }],
  input: z.object({
    name,
    force: z.boolean().optional().describe('Although you edited it. Your edits are set aside.'),
  }),
  output: z.object({
    name: z.string(),
    kept: z.string().optional().describe('Where your edits are now.'),
    usedBy: z.array(z.string()).describe('The macros that called one of its own.'),
  }),
  approval: ({ name, force }) => ({
    question: `Remove the pack ${name} with its macros, drafts and skills${force ? ', and set your edits of it aside' : ''}?`,
  }),
  handler: async ({ name, force }, context) => (await installed()).removePack(name, force, context),
  text: ({ name, kept, usedBy }) =>
    lines([
      `Removed ${name}.`,
      kept && `Your edits are in ${kept}.`,
      usedBy.length > 0 && `Its macros are still called by ${usedBy.join(', ')}.`,
    ]),
})

const getDraft = operation({
  name: 'pack_draft',
  description: "Print one of an installed pack's drafts.",
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'pack draft <name> <draft>', example: 'flowjig pack draft office greet > greet.yaml' }],
  input: z.object({ name, draft }),
  output: z.object({ draft: z.string(), path: z.string() }),
  handler: async ({ name, draft }, context) => (await installed()).packDraft(name, draft, context),
  text: ({ draft }) => draft,
})

const deploy = operation({
  name: 'pack_deploy',
  description: "Check one of an installed pack's drafts and save it to n8n, as deploy does.",
  effect: 'write',
  commands: [{ usage: 'pack deploy <name> <draft>', example: 'flowjig pack deploy office greet --activate' }],
  input: deployOperation.input.pick({ activate: true, id: true, local: true }).extend({ name, draft }),
  output: deployOperation.output,
  local: usesLocal,
  async handler({ name, draft, ...options }, context) {
    const workflow = (await installed()).packDraft(name, draft, context).draft
    return context.invoke(deployOperation, { ...options, workflow })
  },
  text: deployOperation.text,
})

export const packsCapability = {
  toolset: 'admin',
  operations: [...sharingOperations, list, pin, unpin, remove, getDraft, deploy],
  settings: [packSettings],
} satisfies Capability
