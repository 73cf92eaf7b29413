import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { termOf, wordsOf } from '../../src/platform/search/terms.ts'
import type * as Sdk from '../../src/surfaces/sdk/index.ts'
import type { Entry } from './sets.ts'

/** Names the skill that it would put first. */
export type Chooser = (query: string) => Promise<string | undefined> | string | undefined

/** Writes skills as `skills/all/NAME/SKILL.md` in a new folder, a layout that each ranker reads. */
export function laidOut(scratch: string, skills: Entry[]): string {
  const root = mkdtempSync(join(scratch, 'library-'))
  for (const { name, description, body } of skills) {
    const folder = join(root, 'skills', 'all', name)
    mkdirSync(folder, { recursive: true })
    writeFileSync(
      join(folder, 'SKILL.md'),
      `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n${body}`,
    )
  }
  return root
}

const { Flowjig }: typeof Sdk = await import(new URL('../../dist/index.js', import.meta.url).href)

/** Flowjig's SDK, with a new home. */
export function flowjig(scratch: string, skillDirs: string[], skillSources: 'bundled'[] = []) {
  const jig = new Flowjig({ home: mkdtempSync(join(scratch, 'home-')), cache: scratch, skillDirs, skillSources })
  return {
    choose: async (query: string) => (await jig.skills.search({ query })).skills[0]?.name,
    fits: async (query: string) => (await jig.skills.route({ query })).fits,
    confirm: (query: string, name: string) => jig.skills.confirm({ query, name }),
    close: () => jig.close(),
  }
}

/** Kilo-Kit's own search and router, from a checkout of it. */
export async function kiloKit(checkout: string, repoRoot: string): Promise<Record<'search' | 'route', Chooser>> {
  const source = (name: string) => import(pathToFileURL(resolve(checkout, 'mcp/src', name)).href)
  const registry = await (await source('registry.ts')).createSkillRegistry({ repoRoot })
  const { routeIntent } = await source('router.ts')
  return {
    search: (query) => registry.searchSkills({ query, limit: 5 })[0]?.name,
    route: (message) => routeIntent(registry, { message }).recommended[0]?.skill.name,
  }
}

/** Textbook BM25 (k1 1.2, b 0.75) over Flowjig's own words and stems. `repeats` counts a query's word each time. */
export function bm25(texts: [name: string, text: string][], repeats: boolean): Chooser {
  const postings = new Map<string, Map<number, number>>()
  const lengths = texts.map(([, text], at) => {
    const terms = wordsOf(text).map(termOf)
    for (const term of terms) {
      const counts = postings.get(term) ?? new Map<number, number>()
      postings.set(term, counts.set(at, (counts.get(at) ?? 0) + 1))
    }
    return terms.length
  })
  const mean = lengths.reduce((sum, length) => sum + length) / lengths.length
  return (query) => {
    const terms = wordsOf(query).map(termOf)
    const scores = texts.map(() => 0)
    for (const term of repeats ? terms : new Set(terms)) {
      const counts = postings.get(term) ?? new Map<number, number>()
      const rarity = Math.log(1 + (texts.length - counts.size + 0.5) / (counts.size + 0.5))
      for (const [at, count] of counts) {
        scores[at] = (scores[at] ?? 0) + (rarity * count * 2.2) / (count + 0.3 + (0.9 * (lengths[at] ?? 0)) / mean)
      }
    }
    const best = Math.max(...scores)
    return best > 0 ? texts[scores.indexOf(best)]?.[0] : undefined
  }
}
