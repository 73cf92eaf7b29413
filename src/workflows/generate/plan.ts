import { usualAttachments } from '../catalog/explain/example.ts'
import type { NodeType } from '../catalog/node-type.ts'
import type { Mention } from '../catalog/search/apps.ts'
import { chooseAction, hasVerb } from '../catalog/search/choose.ts'
import { cuesIn } from '../catalog/search/cues.ts'
import { type Finder, isEvent, type Pick } from '../catalog/search/finder.ts'

/** Nearly every workflow has a use for these, whatever its request says. */
const staples = ['set', 'if', 'code', 'httpRequest']

/** The steps of a request. What it quotes is a message or a name, and says nothing about nodes. */
const clausesOf = (request: string) =>
  request
    .split(/[.;:!?](?:\s|$)|\n|,\s|\s(?:and|then|->|→)\s|\s(?=(?:when|whenever|every time|each time|as soon as)\s)/i)
    .map((clause) => clause.trim())
    .filter(Boolean)

const clauseAt = (text: string, at: number) =>
  `${clausesOf(text.slice(0, at + 1)).at(-1)}${clausesOf(text.slice(at))[0]?.slice(1)}`

/** In "copy the rows from A to B" the verb is neither app's: A is read and B is written. */
function withDirection(clause: string, at: number, others: Mention[]): string {
  const before = (place: number, words: string) =>
    new RegExp(`\\b(${words}) (\\w+ ){0,2}$`, 'i').test(clause.slice(0, place))
  const isTarget = before(at, 'to|into')
  const feedsAnother = !isTarget && others.some((other) => other.at > at && before(other.at, 'to|into'))
  if (feedsAnother || (!isTarget && before(at, 'from'))) return `get all ${clause}`
  return isTarget && !hasVerb(clause) ? `add ${clause}` : clause
}

const withoutQuotes = (request: string) =>
  request.replace(/(?<=\s)(?:"[^"\n]*"|'[^'\n]*'|“[^”\n]*”)(?![:\w])/g, '""').replace(/#[a-z][\w-]*/gi, '#channel')

class Plan {
  readonly picks: Pick[] = []
  readonly #finder: Finder

  constructor(finder: Finder) {
    this.#finder = finder
  }

  add(pick: Pick | undefined): void {
    if (pick && !this.picks.some(({ node, action }) => node === pick.node && action === pick.action))
      this.picks.push(pick)
  }

  has(test: (node: NodeType) => unknown): boolean {
    return this.picks.some(({ node }) => test(node))
  }

  /** Adds an app's trigger where the clause is the event that starts the workflow, and else its fitting action. */
  addApp({ types }: Mention, clause: string, starts: boolean): void {
    const nodes = types.flatMap((type) => this.#finder.catalog.node(type) ?? [])
    const node = nodes.find(({ isTrigger }) => isTrigger === starts) ?? nodes[0]
    if (!node) return
    const [best, next] = chooseAction(node, clause)
    if (best) this.add({ node, action: best.action })
    if (best && next && best.score - next.score < 0.4) this.add({ node, action: next.action })
  }
}

/** The nodes and actions that a request is likely to need, the surest first. */
export function planNodes(finder: Finder, request: string): { needed: Pick[]; spare: Pick[] } {
  const text = withoutQuotes(request)
  const plan = new Plan(finder)
  const cued = cuesIn(text).flatMap(({ name, action, at }) => finder.pick(name, clauseAt(text, at), action) ?? [])
  const named = finder.apps.named(text).flatMap(({ types }) => types)
  const hasOwnTrigger = cued.some(({ node }) => node.isTrigger && !/form|chat|rss/i.test(node.type))
  const guesses: [Mention, string, boolean][] = []

  let previous = ''
  for (const [at, clause] of clausesOf(text).entries()) {
    const starts = isEvent(clause) && !plan.has(({ isTrigger }) => isTrigger) && (at === 0 || !hasOwnTrigger)
    // "Post it to Slack and to Discord": the second clause borrows the verb of the first.
    const worded = hasVerb(clause) ? clause : `${previous} ${clause}`
    previous = worded.slice(-200)
    const mentions = finder.apps.named(clause)
    const kinds = finder.apps.kinds(clause)
    const others = [...mentions, ...kinds.flat()]
    const wordsFor = ({ at }: Mention) => `${hasVerb(clause) ? '' : worded} ${withDirection(clause, at, others)}`
    for (const mention of mentions)
      plan.addApp(mention, wordsFor(mention), starts || (at === 0 && /\bbot\b/i.test(clause)))
    for (const kind of kinds) {
      const among = (types: string[]) => kind.find((app) => app.types.some((type) => types.includes(type)))
      if (among(mentions.flatMap(({ types }) => types)) || /[{}]/.test(clause)) continue
      const app = among(named) ?? kind[0]
      if (app) guesses.push([app, wordsFor(app), starts])
    }
    // "… and mark it as read" goes on with an app that was named before.
    for (const type of mentions.length > 0 || starts ? [] : new Set(named)) {
      const node = finder.catalog.node(type)
      const [best] = node && !node.isTrigger ? chooseAction(node, clause) : []
      if (node && best?.exact) plan.add({ node, action: best.action })
    }
  }

  const appStarts = plan.has(({ isTrigger }) => isTrigger)
  for (const pick of cued)
    if (pick.node.isTrigger && (!appStarts || /webhook|schedule/.test(pick.node.type))) plan.add(pick)
  for (const [app, clause, starts] of guesses)
    plan.addApp(app, clause, starts && !plan.has(({ isTrigger }) => isTrigger))
  const isNamed = (name: string) => (node: NodeType) => node.type.endsWith(`.${name}`)
  if (!plan.has(({ isTrigger }) => isTrigger)) {
    const answers = cued.some(({ node }) => isNamed('respondToWebhook')(node)) || isEvent(text)
    const chats = cued.some(({ node }) => isNamed('agent')(node))
    plan.add(finder.pick(answers ? 'webhook' : chats ? 'chatTrigger' : 'manualTrigger', text))
  }
  // A bot answers in the app where it was asked.
  const origin = plan.picks.find(({ node }) => /(telegram|slack|whatsApp|twilio)Trigger$/.test(node.type))
  if (origin && /\b(bot|answer|repl|respon)/i.test(text))
    plan.add(finder.pick(origin.node.type.replace('Trigger', ''), 'send a message'))
  const called = plan.has(isNamed('webhook'))
  if (called && /\b(answer|respon|repl|return|acknowledg)/i.test(text)) plan.add(finder.pick('respondToWebhook', text))
  for (const pick of cued) {
    if (!pick.node.isTrigger && (called || !isNamed('respondToWebhook')(pick.node))) plan.add(pick)
  }
  if (plan.has(isNamed('chatTrigger')) && plan.has(isNamed('agent'))) plan.add(finder.pick('memoryBufferWindow', text))
  const gives = (type: string) =>
    plan.picks.some(({ node, action }) => node.outputs(action.parameters)?.some((port) => port.type === type))
  const takesModel = () =>
    plan.picks.some(({ node, action }) =>
      node.inputs(action.parameters)?.some((port) => port.type === 'ai_languageModel'),
    )
  if (gives('ai_languageModel') && !takesModel()) plan.add(finder.pick('chainLlm', text))
  for (const { node, action } of [...plan.picks]) {
    for (const { type, required } of node.inputs(action.parameters) ?? []) {
      if (required && !gives(type)) plan.add(finder.pick(usualAttachments[type] ?? '', text))
    }
  }
  const needed = [...plan.picks]
  for (const name of staples) if (!plan.has(isNamed(name))) plan.add(finder.pick(name, ''))
  return { needed, spare: plan.picks.slice(needed.length) }
}
