import type { Context } from '../../core/operation.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { exampleOf } from '../catalog/explain/example.ts'
import { briefNode } from '../catalog/explain/explain.ts'
import { guideFor } from '../catalog/explain/guides.ts'
import { loadCatalog } from '../catalog/load.ts'
import { finderFor, type Pick } from '../catalog/search/finder.ts'
import { draftCard } from '../draft/card.ts'
import { lessonsFor } from '../library/lessons.ts'
import type { Workflow } from '../workflow.ts'
import { planNodes } from './plan/plan.ts'
import { trapsFor } from './traps.ts'

/** In characters, of which about 3.4 make a token. A request that needs many nodes may go over it. */
const budget = 6600
const mostNodes = 24

const legend =
  "Nodes: an example, then the parameters. * is required, the first choice is the default, <id|url> is a locator, and field means a field's name, with no {{ }}."

/** Parameters that are nearly always left as they are, and the wording that brings each one in after all. */
const seldom: [type: RegExp, parameter: string, wording: RegExp][] = [
  [/./, 'authentication', /\b(auth\w*|tokens?|key|secret|password|bearer|service account|credentials?)\b/i],
  [/httpRequest/, 'contentType', /\b(form|upload|multipart|xml|file|raw|binary|urlencoded)/i],
  [/httpRequest/, 'specifyQuery', /\bjson query/i],
  [/httpRequest/, 'specifyHeaders', /\bjson headers/i],
  [/slack/, 'messageType', /\b(blocks?|attachments?|buttons?)\b/i],
  [/\.code$/, 'language', /python/i],
  [/Trigger$/, 'pollTimes', /\b(poll\w*|every \w* ?(minute|hour|day)s?|hourly|daily)\b/i],
  [/langchain/, 'needsFallback', /fallback/i],
  [/langchain/, 'batching', /batch/i],
  [/lmChatOpenAi/, 'builtInTools', /web search|code interpreter/i],
]

const size = (texts: string[]) => texts.join('\n').length

function brief(catalog: Catalog, pick: Pick, request: string, room: number): string {
  const settled = seldom.filter(([type, , wording]) => type.test(pick.node.type) && !wording.test(request))
  return briefNode(
    catalog,
    pick,
    room,
    settled.map(([, parameter]) => parameter),
  )
}

/** Each needed node with its signature, in as much detail as leaves some of `room` for the rest. */
function describeNeeded(catalog: Catalog, needed: Pick[], request: string, room: number): string[] {
  let texts: string[] = []
  for (const each of [600, 400, 200]) {
    texts = needed.map((pick) => brief(catalog, pick, request, each))
    if (size(texts) <= room * 0.6) break
  }
  return texts
}

/** Within `room`, the spare nodes' examples, and then their signatures. */
function describeSpare(catalog: Catalog, spare: Pick[], request: string, room: number) {
  const texts: string[] = []
  const picks: (Pick & { signature: boolean })[] = []
  for (const pick of spare) {
    const text = [exampleOf(catalog, pick.node, pick.action).line, guideFor(pick.node, pick.action)?.note]
      .filter(Boolean)
      .join('\n  ')
    if (size([...texts, text]) > room) break
    texts.push(text)
    picks.push({ ...pick, signature: false })
  }
  for (const [at, pick] of picks.entries()) {
    const text = brief(catalog, pick, request, 300)
    if (size(texts) + text.length - (texts[at] as string).length > room) break
    texts[at] = text
    pick.signature = true
  }
  return { picks, texts }
}

/** What a model must know to write a workflow for this request. `workflow_prompt`, `build` and `replace` all use it. */
export async function writePrompt(context: Context, request: string, existing?: Workflow) {
  const catalog = await loadCatalog(context)
  const plan = planNodes(finderFor(context, catalog), request, existing)
  const needed = plan.needed.slice(0, mostNodes)
  const rules = trapsFor(request, plan.needed).map((trap) => `- ${trap}`)
  // The budget goes to the needed nodes, then to what the library has learnt, and spare nodes get what is left.
  const sections = [draftCard, `Traps:\n${rules.join('\n')}`]
  const room = budget - [...sections, legend].join('\n\n').length
  const texts = describeNeeded(catalog, needed, request, room)
  const left = room - size(texts)
  const lessons = await lessonsFor(context, catalog, { request, needed, room: left, examples: !existing })
  const spare = describeSpare(catalog, plan.spare, request, left - size(lessons.sections))
  return {
    prompt: [...sections, [legend, ...texts, ...spare.texts].join('\n'), ...lessons.sections].join('\n\n'),
    picks: [...needed.map((pick) => ({ ...pick, signature: true })), ...spare.picks],
    guidance: lessons.guidance,
    catalog,
  }
}
