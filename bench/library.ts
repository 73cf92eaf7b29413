import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parseArgs } from 'node:util'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { scoreOf } from '../src/workflows/library/retrieve.ts'
import type { Match, StoredEntry } from '../src/workflows/library/shapes.ts'
import { entryStore } from '../src/workflows/library/store.ts'
import { readFaults } from './faults/data.ts'
import { homeWith } from './gateway/programs.ts'
import { atScale } from './library/scale.ts'
import { tfIdf } from './library/tf-idf.ts'

const { values: options } = parseArgs({
  options: { workflows: { type: 'string' }, entries: { type: 'string', default: '10000' } },
})
if (!options.workflows) throw new Error('Usage: npm run bench -- library --workflows FOLDER [--entries N]')

const env = homeWith({})
const runtime = createRuntime({ home: env.FLOWJIG_HOME })
const context = runtime.context({ caller: localCaller('person', 'bench') })
const exports = join(String(env.FLOWJIG_HOME), 'exports')
mkdirSync(exports)
for (const { id, workflow } of readFaults(options.workflows).sound) {
  writeFileSync(join(exports, `${id}.json`), JSON.stringify(workflow))
}
console.log(await context.invoke('library_sync', { from: exports }))

const search = async (query: string) =>
  ((await context.invoke('workflow_search', { query, limit: 50 })) as { matches: Match[] }).matches
const labelOf = ({ origin = '' }: Pick<StoredEntry, 'origin'>) => basename(origin, '.json')
const requestsIn = (name: string) =>
  [...readFileSync(new URL(`library/${name}.txt`, import.meta.url), 'utf8').matchAll(/^(\w+) (.+)/gm)].map(
    ([, wanted = '', text = '']) => ({ wanted, text }),
  )

// The first search adds the bundled drafts.
await search('anything')
const rows = context
  .use(entryStore)
  .all<{ origin: string; words: string }>('SELECT origin, words FROM library_entries WHERE words IS NOT NULL')
const baseline = (textOf: (words: Record<string, string>) => unknown[]) =>
  tfIdf(new Map(rows.map((row) => [labelOf(row), textOf(JSON.parse(row.words)).join('\n')])))
const onAllText = baseline(({ kinds: _, ...own }) => Object.values(own))
const onTitles = baseline(({ title, about, names, types }) => [title, about, names, types])

/** One entry in five, whatever is asked for, has been deployed three times and gave five clean builds. */
const withHistory = (match: Match): Match =>
  Number.parseInt(match.id, 16) % 5 ? match : { ...match, signals: { ...match.signals, deploys: 0.6, outcome: 0.86 } }
const starting = { text: 0.35, nodes: 0.3, outcome: 0.2, deploys: 0.15 }
const ranked = (matches: Match[], weights?: typeof starting) =>
  matches.toSorted((a, b) => scoreOf(b.signals, weights) - scoreOf(a.signals, weights)).map(labelOf)

const rankers: Record<string, (text: string, matches: Match[]) => string[]> = {
  Flowjig: (_, matches) => matches.map(labelOf),
  'TF-IDF, on all their text': onAllText,
  'TF-IDF, on titles and nodes': onTitles,
  'Text signal alone': (_, matches) => ranked(matches, { text: 1, nodes: 0, outcome: 0, deploys: 0 }),
  'Weights 0.35, 0.30, 0.20, 0.15': (_, matches) => ranked(matches, starting),
  '… with history': (_, matches) => ranked(matches.map(withHistory), starting),
  'Flowjig with history': (_, matches) => ranked(matches.map(withHistory)),
}
for (const name of ['tuning', 'second-tuning', 'held-out']) {
  const requests = requestsIn(name)
  const found = await Promise.all(requests.map(({ text }) => search(text)))
  const unseeded = requests.filter(({ wanted }) => !rows.some((row) => labelOf(row) === wanted))
  console.log(`\n${name}: ${requests.length} requests, ${unseeded.length} of them for a workflow that was left out`)
  console.table(
    Object.entries(rankers).map(([ranker, rank]) => {
      const places = requests.map(({ text, wanted }, at) => rank(text, found[at] ?? []).indexOf(wanted))
      const within = (top: number) => places.filter((place) => place >= 0 && place < top).length
      return { ranker, first: within(1), 'missed in the top three': requests.length - within(3) }
    }),
  )
}

const queries = requestsIn('held-out').map(({ text }) => text)
await atScale(context, env, Number(options.entries), queries)
await runtime.close()
