import type { Context } from '../../core/operation.ts'
import type { Catalog } from '../catalog/catalog.ts'
import type { Pick } from '../catalog/search/finder.ts'
import { allBuilds, type Build, type Guidance } from './builds.ts'
import { exampleById } from './entries.ts'
import { analyse, byPriority, mostWarnings } from './patterns.ts'
import { featureOf } from './profile.ts'
import { safely } from './record.ts'
import { retrieve } from './retrieve.ts'
import type { Match, Pattern } from './shapes.ts'

/** The most characters that examples take. A direct match is worth more than any spare node. */
const roomFor = { direct: 2600, reference: 1000 }
const mostMatches = 3

const headings = {
  direct: 'This answered nearly the same request. Start from it, with your own name and path, and change what differs:',
  reference: 'A similar workflow, for its shape only:',
}

/** What fails in general, and what still fails in workflows like the matches although other builds have been clean. */
function warningsFor(context: Context, matches: Match[]): Pattern[] {
  const builds = allBuilds(context)
  const isRelated = ({ sources, entry, cluster }: Build) =>
    matches.some((match) => match.id === entry || match.cluster === cluster || sources.includes(match.id))
  const [general = [], related = []] = [builds, builds.filter(isRelated)].map((some) =>
    analyse(some).patterns.filter(({ state }) => state !== 'resolved'),
  )
  const like = (pattern: Pattern, list: Pattern[]) => list.find(({ rule }) => rule === pattern.rule)
  return [
    ...general.map((each) => ({ ...each, example: (like(each, related) ?? each).example })),
    ...related.filter((each) => !like(each, general)),
  ]
    .sort(byPriority)
    .slice(0, mostWarnings)
}

const warningLine = ({ rule, regressed, example }: Pattern) =>
  `- ${regressed ? '(Back again) ' : ''}${example} [${rule}]`

function examplesIn(context: Context, matches: Match[], room: number) {
  const shown: { match: Match; text: string }[] = []
  let left = Math.min(room, roomFor[matches[0]?.mode === 'direct' ? 'direct' : 'reference'])
  for (const match of matches) {
    const heading = headings[match.mode === 'direct' && shown.length === 0 ? 'direct' : 'reference']
    const draft = exampleById(context, match.id, left - heading.length)
    // A second example is worth its tokens only whole.
    if (!draft || (shown.length > 0 && draft.includes('…'))) continue
    const text = `${heading}\n\`\`\`yaml\n${draft}\`\`\``
    shown.push({ match, text })
    left -= text.length
    if (match.mode === 'direct') break
  }
  return shown
}

interface Wish {
  request: string
  needed: Pick[]
  /** In characters. Warnings come first, and examples get what they leave. */
  room: number
  examples: boolean
}

/** The sections of a prompt that come from earlier builds. */
export async function lessonsFor(context: Context, catalog: Catalog, { request, needed, room, examples }: Wish) {
  const expected = needed.map((pick) => featureOf(catalog, pick))
  const nothing: Guidance = { mode: 'scratch', retrieved: [], sources: [], warnedRules: [], expected }
  const lessons = await safely(context, async () => {
    const found = examples ? await retrieve(context, catalog, request, expected, mostMatches) : []
    const matches = found.filter(({ mode }) => mode !== 'scratch')
    const warnings = warningsFor(context, matches)
    const warned = warnings.length > 0 ? [['Mistakes of earlier builds:', ...warnings.map(warningLine)].join('\n')] : []
    const sound = matches.filter(({ trial }) => trial?.ok !== false)
    const shown = examplesIn(context, sound, room - warned.join().length)
    const guidance: Guidance = {
      mode: shown[0]?.match.mode ?? 'scratch',
      topScore: found[0]?.score,
      retrieved: matches.map(({ id }) => id),
      sources: shown.map(({ match }) => match.id),
      warnedRules: warnings.map(({ rule }) => rule),
      expected,
    }
    return { sections: [...warned, ...shown.map(({ text }) => text)], guidance }
  })
  return lessons ?? { sections: [], guidance: nothing }
}
