import { z } from 'zod'
import { operation } from '../core/operation.ts'
import { listing, problem, problemLine } from './schemas.ts'

const project = z.boolean().optional().describe("In this project's .agents/skills, not in your own folder.")

export const skillList = operation({
  name: 'skill_list',
  description: 'List the installed skills, and say which files could not be loaded.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'skill list [category]', example: 'flowjig skill list engineering' }],
  input: z.object({
    category: z.string().optional().describe('Only this category.'),
    limit: z.int().min(1).default(200).describe('How many.'),
    offset: z.int().min(0).default(0).describe('How many to pass over.'),
  }),
  output: z.object({ skills: z.array(listing), total: z.number(), problems: z.array(problem) }),
  async handler({ category, limit, offset }, context) {
    const { library, listingOf } = await import('./library.ts')
    const { skills, problems } = await library(context, { fresh: offset === 0 })
    const all = [...skills.values()].filter((skill) => !category || skill.category.split('/').includes(category))
    return { skills: all.slice(offset, offset + limit).map(listingOf), total: all.length, problems }
  },
  text: ({ skills, total, problems }) =>
    [
      ...skills.map(({ name, category, description }) => {
        const summary = description.replace(/(?<=\.) .*/, '').slice(0, 160)
        return `- ${category && `${category}/`}${name}: ${summary}`
      }),
      skills.length < total ? `${skills.length} of ${total} skills. Search for the rest.` : `Skills: ${total}.`,
      ...problems
        .filter(({ severity }) => severity === 'error')
        .slice(0, 20)
        .map(problemLine),
      ...(problems.length > 0 ? [`Problems: ${problems.length}. See them with flowjig skill validate.`] : []),
    ].join('\n'),
})

export const skillAdd = operation({
  name: 'skill_add',
  description: 'Install a library, a category or one skill from a folder or a git URL. None of it is run.',
  effect: 'write',
  commands: [{ usage: 'skill add <source>', example: 'flowjig skill add github:anthropics/skills --only pdf' }],
  input: z.object({
    source: z
      .string()
      .min(1)
      .describe('A folder, a git URL or github:owner/repository; then /folder and #branch if wanted.'),
    only: z.array(z.string()).optional().describe('Only the skills or categories of this name.'),
    project,
    force: z.boolean().optional().describe('Replace installed skills that differ.'),
  }),
  output: z.object({
    folder: z.string(),
    added: z.array(z.string()),
    unchanged: z.array(z.string()),
    problems: z.array(problem),
  }),
  local: () => true,
  approval: ({ source, force }) => ({
    question: `Install skills from ${source}${force ? ', replacing any of the same name' : ''}? Agents will follow what they say.`,
  }),
  handler: async (input, context) => (await import('./install.ts')).addSkills(context, input),
  text: ({ folder, added, unchanged, problems }) =>
    [
      ...(added.length > 0 ? [`Added to ${folder}: ${added.join(', ')}`] : []),
      ...(unchanged.length > 0 ? [`Already there: ${unchanged.join(', ')}`] : []),
      ...problems.map(problemLine),
    ].join('\n'),
  failed: ({ problems }) => problems.length > 0,
})

export const skillRemove = operation({
  name: 'skill_remove',
  description: 'Delete a skill that skill add installed.',
  effect: 'destructive',
  commands: [{ usage: 'skill remove <name>', example: 'flowjig skill remove pdf' }],
  input: z.object({ name: z.string().min(1).describe('The skill.'), project }),
  output: z.object({ folder: z.string() }),
  local: ({ project }) => project === true,
  approval: ({ name }) => ({ question: `Delete the skill ${name} and its files?` }),
  handler: async ({ name, project }, context) => ({
    folder: (await import('./install.ts')).removeSkill(context, name, project),
  }),
  text: ({ folder }) => `Deleted ${folder}`,
})

export const skillNew = operation({
  name: 'skill_new',
  description: 'Start a skill from an outline.',
  effect: 'write',
  commands: [{ usage: 'skill new <name>', example: 'flowjig skill new deploy-staging' }],
  input: z.object({
    name: z.string().describe('Lower-case letters, digits and hyphens.'),
    description: z.string().trim().min(1).max(1024).optional().describe('What it does and when to use it.'),
    dir: z.string().optional().describe("The folder of skills to put it in; by default this project's .agents/skills."),
  }),
  output: z.object({ file: z.string() }),
  local: () => true,
  handler: async (input, context) => ({ file: (await import('./scaffold.ts')).scaffold(context, input) }),
  text: ({ file }) => `Wrote ${file}\nFill in each TODO, then run flowjig skill validate.`,
})

export const skillForget = operation({
  name: 'skill_forget',
  description: 'Forget the requests that were confirmed for a skill.',
  effect: 'destructive',
  commands: [{ usage: 'skill forget <name>', example: 'flowjig skill forget releasing' }],
  input: z.object({ name: z.string().min(1).describe('The skill.') }),
  output: z.object({ forgotten: z.number() }),
  handler: async ({ name }, context) => ({ forgotten: (await import('./picks.ts')).forgetPicks(context, name) }),
  text: ({ forgotten }) => `Requests forgotten: ${forgotten}.`,
})
