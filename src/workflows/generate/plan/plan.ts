import { actionFor, actionsOf } from '../../catalog/actions.ts'
import { usualAttachments } from '../../catalog/explain/example.ts'
import { chooseAction, favouritesOf } from '../../catalog/search/choose.ts'
import { cuesIn } from '../../catalog/search/cues.ts'
import { type Finder, isEvent, type Pick } from '../../catalog/search/finder.ts'
import type { Workflow } from '../../workflow.ts'
import { type Clause, clausesOf, type Use, usesIn, withoutQuotes } from './clauses.ts'

/** Workflows often have a use for these although their requests do not hint at it, the likeliest first. */
const staples = 'set if httpRequest filter splitOut aggregate merge:combine splitInBatches switch wait summarize'.split(
  ' ',
)

const nameOf = ({ node }: Pick) => node.type.slice(node.type.lastIndexOf('.') + 1)

export const isSame = (a: Pick, b: Pick): boolean => a.node === b.node && a.action.id === b.action.id

class Plan {
  readonly needed: Pick[] = []
  /** Second guesses, for the room that is left. */
  readonly spare: Pick[] = []
  /** What else the request's apps are mostly used for. */
  readonly others: Pick[] = []
  readonly #finder: Finder
  readonly #text: string

  constructor(finder: Finder, text: string) {
    this.#finder = finder
    this.#text = text
  }

  get trigger(): Pick | undefined {
    return this.needed.find(({ node }) => node.isTrigger)
  }

  has(names: RegExp): boolean {
    return this.needed.some((pick) => names.test(nameOf(pick)))
  }

  add(wanted: Pick | string | undefined, list = this.needed): void {
    const [name = '', action] = typeof wanted === 'string' ? wanted.split(':') : []
    const pick = typeof wanted === 'string' ? this.#finder.pick(name, '', action) : wanted
    if (pick && ![...this.needed, ...list].some((other) => isSame(other, pick))) list.push(pick)
  }

  /** Puts values into a node's example, as a model copies what it is shown. */
  settle(names: RegExp, parameters: Record<string, string>): void {
    for (const pick of this.needed) if (names.test(nameOf(pick))) pick.action = { ...pick.action, parameters }
  }

  /** An app's trigger where its event starts the workflow, and else its fitting action. */
  addApp({ types, wording, clause }: Use, starts: boolean): void {
    const { catalog } = this.#finder
    const nodes = types.flatMap(
      (type) => (clause.isAbility && !starts && catalog.node(`${type}Tool`)) || catalog.node(type) || [],
    )
    const node =
      nodes.find(({ isTrigger }) => isTrigger === starts) ??
      (starts ? nodes[0] : nodes.find(({ isTrigger }) => !isTrigger || !this.trigger))
    if (!node) return
    const [best, ...rest] = chooseAction(node, wording)
    if (!best) return
    this.add({ node, action: best.action })
    for (const { action, score } of rest.slice(0, 2))
      if (best.score - score < 2.5) this.add({ node, action }, this.spare)
    const app = nodes.find(({ isTrigger }) => !isTrigger)
    for (const id of favouritesOf(app?.type ?? '') ?? [])
      this.add(app && this.#finder.pick(app.type, '', id), this.others)
    // An app with no trigger of its own is polled, or calls a webhook.
    if (starts && !node.isTrigger) for (const name of ['scheduleTrigger', 'webhook']) this.add(name)
  }

  /** "… and mark it as read" goes on with an app that was named before. */
  addFollowUps(clause: Clause, earlier: Use[]): void {
    for (const type of new Set(earlier.flatMap(({ types }) => types))) {
      const node = this.#finder.catalog.node(type)
      const [best] = node && !node.isTrigger ? chooseAction(node, clause.text) : []
      if (node && best?.exact) this.add({ node, action: best.action })
    }
  }

  /** A change needs the nodes that it names, and may need any other. */
  addExisting({ nodes }: Workflow): void {
    for (const { name, type, typeVersion, parameters } of nodes) {
      const node = type.endsWith('.stickyNote') ? undefined : this.#finder.catalog.node(type, typeVersion)
      const isNamed = this.#text.toLowerCase().includes(name.toLowerCase())
      if (node) this.add({ node, action: actionFor(node, parameters) }, isNamed ? this.needed : this.spare)
    }
  }

  /** What starts the workflow where the request does not say, and what answers whoever started it. */
  addEnds(): void {
    const text = this.#text
    const answers = /\b(answer|respon|repl(y|ies)|return|acknowledg|[245]\d\d\b)/i.test(text)
    if (!this.trigger) {
      // With no word on what starts it, the first app's own trigger is as likely as any.
      const own = this.needed.map(({ node }) => `${node.type}Trigger`).find((type) => this.#finder.catalog.has(type))
      for (const name of [own, 'scheduleTrigger', 'webhook']) this.add(name, this.spare)
      this.add(
        this.has(/^agent$|^vectorStore/) && !isEvent(text)
          ? 'chatTrigger'
          : answers || isEvent(text)
            ? 'webhook'
            : 'manualTrigger',
      )
    }
    if (this.has(/^webhook$/) && answers) {
      this.settle(/^webhook$/, { responseMode: 'responseNode' })
      this.add('respondToWebhook')
    }
    const [, app] = /^(telegram|slack|whatsApp|twilio)Trigger$/.exec(this.trigger ? nameOf(this.trigger) : '') ?? []
    if (app && (answers || /bot\b|agent|assistant/i.test(text))) this.add(this.#finder.pick(app, 'send a message'))
    if (app === 'telegram' && /\b(voice|audio|photo|image|file|document)/i.test(text))
      this.add(this.#finder.pick(app, '', 'file.get'))
    if (this.has(/^googleDriveTrigger$/) && this.has(/^(extractFromFile|vectorStore|openAi)/))
      this.add(this.#finder.pick('googleDrive', '', 'file.download'))
  }

  /** An AI node comes with all that must be attached to it, and a sub-node with something to attach it to. */
  addAttachments(): void {
    const gives = (type: string) =>
      this.needed.some(({ node, action }) => node.outputs(action.parameters)?.some((port) => port.type === type))
    const takes = (type: string) =>
      this.needed.some(({ node, action }) => node.inputs(action.parameters)?.some((port) => port.type === type))
    const store = this.needed.find((pick) => nameOf(pick).startsWith('vectorStore'))
    const asTool = store && actionsOf(store.node).find(({ id }) => id === 'retrieve-as-tool')
    if (store && asTool && /\b(questions?|answer|agent|chat|ask|rag)/i.test(this.#text))
      this.add({ node: store.node, action: asTool })
    const chats = this.has(/^chatTrigger$/) && !this.has(/^chain/)
    if (gives('ai_tool') || gives('ai_memory') || chats) this.add('agent')
    const mentionsAi = /\b(ai|llm|language model)\b/i.test(this.#text) && !this.has(/^openAi$/)
    if ((gives('ai_languageModel') || gives('ai_outputParser') || mentionsAi) && !takes('ai_languageModel'))
      this.add('chainLlm')
    if (this.has(/^agent$/) && this.has(/^(chat|telegram|slack|whatsApp)Trigger$/) && !gives('ai_memory'))
      this.add('memoryBufferWindow', this.spare)
    if (this.has(/^chatTrigger$/)) this.settle(/^(agent|chainLlm)$/, { text: '{{ $json.chatInput }}' })
    for (const { node, action } of this.needed) {
      for (const { type, required } of node.inputs(action.parameters) ?? [])
        if (required && !gives(type)) this.add(usualAttachments[type])
    }
  }
}

/** The nodes and actions that a request is likely to need, and others that it may. It may ask to change a workflow. */
export function planNodes(finder: Finder, request: string, existing?: Workflow): { needed: Pick[]; spare: Pick[] } {
  const text = withoutQuotes(request)
  const plan = new Plan(finder, text)
  const cues = cuesIn(text)
  const hasAgent = cues.some(({ name }) => name === 'agent' || name === 'chatTrigger')
  const clauses = clausesOf(text, hasAgent)
  const cued = cues.flatMap(
    ({ name, action, at }) =>
      finder.pick(name, clauses.findLast((clause) => clause.at <= at)?.text ?? '', action) ?? [],
  )
  const uses = usesIn(text, clauses, finder.apps)

  // An app's own trigger beats a general one only where the request opens by naming the app.
  const general = cued.filter(({ node }) => node.isTrigger)
  const events = uses.filter(
    (use) => use.isEvent && (general.length === 0 || (use.clause === clauses[0] && !use.isGuess)),
  )
  const start = events.find(({ isGuess }) => !isGuess) ?? events[0]
  if (start) plan.addApp(start, true)
  for (const pick of general) if (!start || /webhook|schedule|error/.test(nameOf(pick))) plan.add(pick)
  for (const use of uses)
    if (use !== start && !(use.isGuess && use.isEvent && use.clause === clauses[0])) plan.addApp(use, false)
  for (const clause of clauses) {
    const here = uses.filter((use) => use.clause === clause)
    // "Label incoming mail" names the event and an action at once.
    const actsOnEvent =
      start?.clause === clause && !/^\W*(when|if|on|once|every|each|for|watch|monitor|new|an? )/i.test(clause.text)
    if (actsOnEvent) plan.addFollowUps({ ...clause, text: `${clause.text.split(' ')[0]} it` }, [start])
    else if (here.length === 0 && !isEvent(clause.text) && !clause.isAbility)
      plan.addFollowUps(
        clause,
        uses.filter((use) => use.clause.at < clause.at),
      )
  }
  for (const pick of cued) {
    if (pick.node.isTrigger || nameOf(pick) === 'respondToWebhook') continue
    // A vector store that is named takes the place of the built-in one, and an agent does what a chain would.
    if (
      nameOf(pick) === 'vectorStoreInMemory' &&
      cued.some((other) => other !== pick && nameOf(other).startsWith('vectorStore'))
    )
      continue
    plan.add(pick, hasAgent && nameOf(pick) === 'chainLlm' ? plan.spare : plan.needed)
  }
  if (existing) plan.addExisting(existing)
  else plan.addEnds()
  plan.addAttachments()
  const spare: Pick[] = []
  for (const pick of ['code', ...plan.spare, ...plan.others, ...staples]) plan.add(pick, spare)
  return { needed: plan.needed.sort((a, b) => Number(b.node.isTrigger) - Number(a.node.isTrigger)), spare }
}
