import type { Outcome, Review } from './shapes.ts'

/** A pack's words are a stranger's: none may start a line of its own, or move a terminal's cursor. */
export const lines = (list: (string | false | undefined)[]): string =>
  list.flatMap((line) => (line ? line.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, ' ') : [])).join('\n')

const section = (title: string, entries: string[]) =>
  entries.length > 0 ? [`${title}:`, ...entries.map((entry) => `  ${entry}`)] : []

export const titleOf = ({ name, version }: { name: string; version?: string }): string =>
  version ? `${name} ${version}` : name

const remarks: Record<string, string> = { destructive: ', may overwrite or delete', unknown: ', effect not known' }
const places = { n8n: 'in n8n', upstream: 'for an upstream', input: 'given at each run' }

export function reviewText(review: Review): string {
  const names = (kind: 'macros' | 'drafts' | 'skills') => review[kind].map(({ name }) => name).join(', ')
  const actions = (...effects: string[]) =>
    review.actions
      .filter(({ effect }) => effects.includes(effect))
      .map(({ what, effect, by, added }) => `${added ? 'NEW ' : ''}${what}${remarks[effect] ?? ''} (${by.join(', ')})`)
  const writes = actions('destructive', 'write', 'unknown')
  return lines([
    `Pack ${titleOf(review)}: ${review.description}`,
    `From ${review.source}${review.commit ? ` at ${review.commit.slice(0, 12)}` : ''}, digest ${review.digest}`,
    names('macros') && `Macros: ${names('macros')}`,
    names('drafts') && `Drafts: ${names('drafts')}`,
    names('skills') && `Skills, which agents will follow: ${names('skills')}`,
    ...section(
      'Needs upstreams',
      review.upstreams.map(
        ({ name, configured, about }) => `${name} (${configured ? '' : 'not '}set up here)${about ? `: ${about}` : ''}`,
      ),
    ),
    ...section(
      'Needs credentials',
      review.credentials.map(({ name, kind, by }) => `${name}, ${places[kind]} (${by.join(', ')})`),
    ),
    ...(writes.length > 0 ? section('Can write', writes) : ['No step of it is known to write.']),
    ...section('Reads', actions('read')),
    ...section('Starts on', actions('trigger')),
    ...section('Notes', review.notes),
    ...section('Conflicts', review.conflicts),
  ])
}

export const proposalText = ({ review, changes = {} }: Outcome): string =>
  [
    review && reviewText(review),
    lines(
      section(
        'Files',
        Object.entries(changes).map(([path, how]) => `${how} ${path}`),
      ),
    ),
  ]
    .filter(Boolean)
    .join('\n')

export function outcomeText(outcome: Outcome): string {
  const { name, status, review, folder, kept, error } = outcome
  const endings = {
    shown: review?.conflicts.length
      ? 'Nothing was changed.'
      : `Nothing was changed. To go ahead with exactly this, add --digest ${review?.digest}`,
    installed: `Installed in ${folder}. Nothing was run.`,
    updated: `Updated in ${folder}. Nothing was run.`,
    current: `${name} is up to date.`,
    pinned: `${name} is pinned. Move it with --ref, or free it with \`flowjig pack unpin ${name}\`.`,
    failed: `${name} was left as it is: ${error}`,
  }
  return [proposalText(outcome), endings[status], kept && `Your edits are in ${kept}.`].filter(Boolean).join('\n')
}
