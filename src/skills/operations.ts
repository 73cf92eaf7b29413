import { z } from 'zod'
import { operation } from '../core/operation.ts'
import { service } from '../core/services.ts'
import { listing, problem, problemLine, route } from './schemas.ts'

const longestQuery = 100_000
const query = z
  .string()
  .trim()
  .min(1)
  .refine((text) => text.length <= longestQuery, `A request is at most ${longestQuery} characters.`)
  .describe("The request, in the person's words.")
const name = z.string().min(1).describe('The skill.')

const shortened = (text: string) => (text.length > 240 ? `${text.slice(0, 240).replace(/ \S*$/, '')}…` : text)

/** Kept, because under a module loader such as tsx each import() takes longer than a search. */
const searching = service(() => import('./search.ts'))

export const skillSearch = operation({
  name: 'skill_search',
  description: 'Find installed skills for a task, best first.',
  effect: 'read',
  toolset: 'skills',
  commands: [{ usage: 'skill search <query...>', example: 'flowjig skill search tests pass locally but fail in CI' }],
  input: z.object({ query, limit: z.int().min(1).default(5).describe('How many.') }),
  output: z.object({ skills: z.array(listing.extend({ score: z.number() })) }),
  async handler({ query, limit }, context) {
    const { searchSkills } = await context.use(searching)
    const matches = await searchSkills(context, query, limit)
    return {
      skills: matches.map(({ skill: { name, description, category, source }, score }) => ({
        name,
        score,
        description,
        category,
        source,
      })),
    }
  },
  text: ({ skills }) =>
    skills
      .map(({ name, score, description }) => `${name} (${score.toFixed(2)}): ${shortened(description)}`)
      .join('\n') || 'No installed skill matches.',
})

export const skillRoute = operation({
  name: 'skill_route',
  description: 'Choose the skills for a request: task mode, their order, the first to load, and why.',
  effect: 'read',
  toolset: 'skills',
  commands: [{ usage: 'skill route <query...>', example: 'flowjig skill route add password reset by email' }],
  input: z.object({ query }),
  output: route,
  handler: async ({ query }, context) => (await import('./route.ts')).routeRequest(context, query),
  text: ({ mode, why, skills, first, penalties, rules }) =>
    [
      `Mode: ${mode}. ${why}`,
      ...skills.map(({ name, role, why }, at) => `${at + 1}. ${name} (${role}): ${why}`),
      ...penalties.map(({ name, why }) => `Left out ${name}: ${why}`),
      ...(first ? [`Load first: ${first}`, `Precedence: ${rules.join(' > ')}`] : []),
    ].join('\n'),
})

export const skillGet = operation({
  name: 'skill_get',
  description: "Load a skill's instructions, or a file bundled with it.",
  effect: 'read',
  toolset: 'skills',
  commands: [{ usage: 'skill get <name> [file]', example: 'flowjig skill get debugging' }],
  input: z.object({
    name,
    file: z.string().min(1).optional().describe("A path in the skill's folder."),
    offset: z.int().min(0).optional().describe('Where to go on from.'),
    maxTokens: z.int().min(100).default(4000).describe('The budget.'),
  }),
  output: z.object({
    name: z.string(),
    file: z.string(),
    content: z.string(),
    nextOffset: z.number().optional().describe('Where the rest starts, if there is more.'),
    files: z.array(z.string()).describe('The bundled files.'),
    moreFiles: z.number().describe('How many more there are than are named.'),
    folder: z.string().optional().describe('Where they are, for a caller on this machine.'),
  }),
  async handler({ name, ...part }, context) {
    const [{ skillNamed }, { pageOf }] = await Promise.all([import('./library.ts'), import('./page.ts')])
    return pageOf(await skillNamed(context, name), part, context.caller.remote)
  },
  text: ({ content, nextOffset, files, moreFiles, folder }) =>
    [
      content.trimEnd(),
      nextOffset && `[Cut short. For the rest, ask again with offset ${nextOffset}.]`,
      files.length > 0 &&
        `[Files${folder ? ` in ${folder}` : ''}: ${files.join(', ')}${moreFiles ? ` and ${moreFiles} more` : ''}]`,
    ]
      .filter(Boolean)
      .join('\n\n'),
})

export const skillConfirm = operation({
  name: 'skill_confirm',
  description: 'Say which skill proved right for a request. Routing learns from it.',
  effect: 'write',
  role: 'runner',
  toolset: 'skills',
  commands: [{ usage: 'skill confirm <name> <query...>', example: 'flowjig skill confirm releasing cut a new train' }],
  input: z.object({ query, name }),
  output: z.object({
    name: z.string(),
    picks: z.number().describe('How many requests it has learned for that skill.'),
  }),
  async handler({ query, name }, context) {
    const [{ skillNamed }, { addPick }] = await Promise.all([import('./library.ts'), import('./picks.ts')])
    const skill = await skillNamed(context, name)
    return { name: skill.name, picks: addPick(context, query, skill.name) }
  },
  text: ({ name }) => `Requests like this one will lean to ${name}.`,
})

const shownProblems = 50

export const skillValidate = operation({
  name: 'skill_validate',
  description: "Check skills' format, links and size. Without arguments, all installed ones.",
  effect: 'read',
  toolset: 'skills',
  commands: [{ usage: 'skill validate [path]', example: 'flowjig skill validate .agents/skills' }],
  input: z.object({
    path: z.string().min(1).optional().describe("A skill's folder, or a folder of skills."),
    name: name.optional().describe('An installed skill.'),
  }),
  output: z.object({ valid: z.boolean(), checked: z.number(), problems: z.array(problem) }),
  local: ({ path }) => path !== undefined,
  handler: async (target, context) => (await import('./validate.ts')).validateSkills(context, target),
  text: ({ checked, problems }) => {
    const errors = problems.filter(({ severity }) => severity === 'error')
    const worstFirst = [...errors, ...problems.filter(({ severity }) => severity !== 'error')]
    const rest =
      problems.length > shownProblems ? ` The first ${shownProblems} are shown; check one folder for its own.` : ''
    const summary = `Skills checked: ${checked}. Errors: ${errors.length}. Warnings: ${problems.length - errors.length}.`
    return [...worstFirst.slice(0, shownProblems).map(problemLine), summary + rest].join('\n')
  },
  failed: ({ valid }) => !valid,
})
