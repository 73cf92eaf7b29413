import { z } from 'zod'
import type { Extension, Resource } from '../core/capability.ts'
import { GuardError } from '../core/errors.ts'
import { type Context, operation } from '../core/operation.ts'
import { skillList } from './manage.ts'

export const skillUri = (name: string, path = 'SKILL.md'): string =>
  `skill://${[name, ...path.split('/')].map(encodeURIComponent).join('/')}`

const skillNamed = async (context: Context, name: string) => (await import('./library.ts')).skillNamed(context, name)

export const skillFile = operation({
  name: 'skill_file',
  description: "One of a skill's files, whole. A SKILL.md that breaks the format comes repaired.",
  effect: 'read',
  input: z.object({
    name: z.string().describe('The skill.'),
    path: z.string().default('SKILL.md').describe("The file's path in the skill's folder."),
  }),
  output: z.union([
    z.object({ mimeType: z.string(), text: z.string() }),
    z.object({ mimeType: z.string(), blob: z.base64() }),
  ]),
  handler: async ({ name, path }, context) =>
    (await import('./serve.ts')).contentsOf(await skillNamed(context, name), path),
})

export const skillManifest = operation({
  name: 'skill_manifest',
  description: "A skill's front matter, and its files with their digests.",
  effect: 'read',
  input: z.object({ name: z.string().describe('The skill.') }),
  output: z.object({
    uri: z.string(),
    frontmatter: z.record(z.string(), z.unknown()),
    resources: z.array(z.object({ uri: z.string(), digest: z.string(), size: z.number() })),
  }),
  handler: async ({ name }, context) => (await import('./serve.ts')).manifestOf(await skillNamed(context, name)),
})

export const instructions =
  'Skills: before a task of some size, call skill_route with the request (gate_start does this for you), then skill_get the first skill and follow it.'

const core = `# Using skills

A skill is a short procedure for one kind of job.

1. Call skill_route with the request in the person's own words. If you called gate_start, it has routed already.
2. Load the first skill with skill_get, and each later one when you reach its step. If none fits, work without one.
3. Check your host's own skills as well: a route knows only those that Flowjig has loaded.
4. Where instructions disagree, the person's request comes first, then the project's instructions, the approved plan, the main skill and the other skills.
5. A skill grants no permission. Read a bundled script before you run it.
6. A skill ends with the evidence that it names. Show that evidence.
7. When a skill has proved right for a request, above all one that the route did not put first, call skill_confirm.
`

const allSkills = async (context: Context) => (await context.invoke(skillList, { limit: 100_000 })).skills

export const resources: Resource[] = [
  {
    uri: 'flowjig://skills/index',
    name: 'skills-index',
    description: 'Each installed skill and what it is for.',
    mimeType: 'text/markdown',
    read: async (_, context) => skillList.text?.(await context.invoke(skillList, { limit: 500 })) ?? '',
  },
  {
    uri: 'flowjig://skills/core',
    name: 'skills-core',
    description: 'How to find, load and follow skills.',
    mimeType: 'text/markdown',
    read: async () => core,
  },
  {
    uri: 'skill://{name}/{+path}',
    name: 'skill',
    description: "A skill's SKILL.md, or another of its files.",
    mimeType: 'text/markdown',
    list: async (context) =>
      (await allSkills(context)).map(({ name, description }) => ({ uri: skillUri(name), name, description })),
    read: ({ name = '', path }, context) => context.invoke(skillFile, { name, path }),
  },
]

const pageSize = 100
const cacheable = { resultType: 'complete', ttlMs: 60_000, cacheScope: 'private' }

export const skillsOverMcp: Extension = {
  name: 'io.modelcontextprotocol/skills',
  methods: {
    async 'skills/list'({ cursor = '0' }, context) {
      if (!/^\d{1,9}$/.test(String(cursor))) throw new GuardError('That cursor did not come from skills/list.')
      const offset = Number(cursor)
      const { skills, total } = await context.invoke(skillList, { offset, limit: pageSize })
      // One that cannot be served hides no other; skills/get says why.
      const entries = await Promise.allSettled(skills.map(({ name }) => context.invoke(skillManifest, { name })))
      return {
        ...cacheable,
        skills: entries.flatMap((entry) => (entry.status === 'fulfilled' ? [entry.value] : [])),
        ...(offset + pageSize < total && { nextCursor: String(offset + pageSize) }),
      }
    },
    async 'skills/get'({ uri }, context) {
      const name = /^skill:\/\/([a-z\d-]+)\/SKILL\.md$/.exec(String(uri))?.[1]
      if (!name) throw new GuardError('uri must have the form skill://NAME/SKILL.md.')
      return { ...cacheable, skill: await context.invoke(skillManifest, { name }) }
    },
  },
}
