import type { Apps, Mention } from '../../catalog/search/apps.ts'
import { hasVerb } from '../../catalog/search/choose.ts'
import { isEvent } from '../../catalog/search/finder.ts'

export interface Clause {
  text: string
  at: number
  /** Whether it says what an agent is able to do. */
  isAbility: boolean
}

/** What a request quotes is a message or a name, and says nothing about nodes. */
export const withoutQuotes = (request: string): string =>
  request.replace(/(?<=\s)(?:"[^"\n]*"|'[^'\n]*'|“[^”\n]*”)(?![:\w])/g, '""').replace(/#[a-z][\w-]*/gi, '#channel')

const breaks =
  /[.;:!?](?:\s|$)|\n|,\s|\s(?:and|then|->|→)\s|\s(?=(?:when|whenever|every time|each time|as soon as)\s)|$/gi
const abilities =
  /\b(can|able to|access to|tools?|allowed to|using (our|my|the)|that (uses|looks|searches|queries|reads|checks)|let it|give (it|the agent|an agent))\b[^.;\n]*?(?=[.;\n]|\bthen\b|$)/gi

/** The steps of a request. */
export function clausesOf(request: string, hasAgent: boolean): Clause[] {
  const able = hasAgent ? [...request.matchAll(abilities)] : []
  let at = 0
  return [...request.matchAll(breaks)].flatMap(({ index, 0: separator }) => {
    const isAbility = able.some((match) => match.index < index && at < match.index + match[0].length)
    const clause = { text: request.slice(at, index), at, isAbility }
    at = index + separator.length
    return clause.text.trim() ? [clause] : []
  })
}

/** An app that a request brings in. */
export interface Use {
  types: string[]
  /** The words that say what it does. */
  wording: string
  /** Whether the wording is of something that happens in it. */
  isEvent: boolean
  /** Whether only its kind was named, as in "a spreadsheet". */
  isGuess: boolean
  clause: Clause
}

const mostInClause = 12

const follows = (text: string, at: number, words: string) =>
  new RegExp(`\\b(${words}) ([\\w'-]+ ){0,2}$`, 'i').test(text.slice(Math.max(0, at - 60), at))

/** Each app of a clause has the words up to the next. In "copy rows from A to B", A is read and B is written. */
function wordingFor(text: string, { at }: Mention, all: Mention[], borrowed: string): string {
  const starts = all.map((each) => each.at)
  const [previous, next] = [
    Math.max(-1, ...starts.filter((each) => each < at)),
    Math.min(text.length, ...starts.filter((each) => each > at)),
  ]
  const before = previous < 0 ? text.slice(0, at) : text.slice(previous, at).replace(/^\S+/, '')
  const own = before + text.slice(at, next)
  const isTarget = follows(text, at, 'to|into')
  const isTransfer = /^\W*(sync|copy|move|back ?up|export|import|mirror)/i.test(text)
  const feedsAnother = starts.some((each) => each > at && follows(text, each, 'to|into'))
  if (isTarget)
    return isTransfer || !hasVerb(own)
      ? `${isTransfer ? '' : borrowed} store notify ${isTransfer || previous < 0 ? '' : text.slice(0, previous)} ${own}`
      : own
  const isSource = follows(text, at, 'from')
    ? !/\b(delete|remove|download)/i.test(before)
    : feedsAnother || follows(text, at, 'of')
  return isSource
    ? `${/\bdownload/i.test(before) ? 'download' : 'get all'} ${own}`
    : hasVerb(own)
      ? own
      : `${borrowed} ${own}`
}

/** The apps in each clause. A kind of app stands for the one of that kind which the request names anywhere. */
export function usesIn(request: string, clauses: Clause[], apps: Apps): Use[] {
  const everywhere = [...new Map(apps.named(request).map((each) => [String(each.types), each])).values()]
  const among = (kind: Mention[], named: Mention[]) =>
    kind.find((app) => named.some(({ types }) => types.some((type) => app.types.includes(type))))
  let verb = ''
  return clauses.flatMap((clause, number) => {
    const { text } = clause
    const named = apps.named(text).slice(0, mostInClause)
    // Words inside braces are the names of fields.
    const kinds = /[{}]/.test(text) ? [] : apps.kinds(text).filter((kind) => !among(kind, named))
    const all = [...named, ...kinds.flatMap((kind) => among(kind, everywhere) ?? kind[0] ?? [])]
    // "Post it to Slack and to Discord": the second clause borrows the verb of the first.
    verb = text.split(/\W+/).find(hasVerb) ?? verb
    const first = Math.min(...all.map(({ at }) => at))
    return all.map((mention) => {
      const isNews =
        number === 0 &&
        follows(text, mention.at, 'new|incoming|automatically to') &&
        !/\b(create|add|open|make) (an? )?new/i.test(text)
      const isFromNews =
        number === 0 && /\b(?<!an? )new\b/i.test(text.slice(0, mention.at)) && follows(text, mention.at, 'from|in|on')
      const isBot =
        number === 0 &&
        /^(slack|telegram|whatsapp)/i.test(text.slice(mention.at)) &&
        (/^\S+ (ai )?(chat ?bot|bot|agent|assistant)\b/i.test(text.slice(mention.at)) ||
          /\b(bot|agent|assistant|questions) (on|in|via) $/i.test(text.slice(0, mention.at)))
      return {
        types: mention.types,
        wording: wordingFor(text, mention, all, verb),
        isEvent:
          isNews ||
          isBot ||
          (mention.at === first && isFromNews) ||
          (isEvent(text) && (mention.at === first || !follows(text, mention.at, 'to|into'))),
        isGuess: !named.includes(mention),
        clause,
      }
    })
  })
}
