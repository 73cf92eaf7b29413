import type { Context } from '../../core/operation.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { briefNode } from '../catalog/explain/explain.ts'
import { loadCatalog } from '../catalog/load.ts'
import { finderFor, type Pick } from '../catalog/search/finder.ts'
import { draftCard } from '../draft/card.ts'
import type { Workflow } from '../workflow.ts'
import { planNodes } from './plan/plan.ts'
import { trapsFor } from './traps.ts'

/** In characters, of which about 3.4 make a token. A request that needs many nodes may go over it. */
const budget = 6300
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

/** Signatures in about `room` characters: each needed node, as briefly as it takes, then spare ones while they fit. */
function describeNodes(catalog: Catalog, needed: Pick[], spare: Pick[], request: string, room: number) {
  const brief = (pick: Pick, each: number) => {
    const settled = seldom.filter(([type, , wording]) => type.test(pick.node.type) && !wording.test(request))
    return briefNode(
      catalog,
      pick,
      each,
      settled.map(([, parameter]) => parameter),
    )
  }
  const size = (texts: string[]) => texts.join('\n').length
  let texts: string[] = []
  for (const each of [600, 400, 200]) {
    texts = needed.map((pick) => brief(pick, each))
    if (size(texts) <= room * 0.8) break
  }
  const picks = [...needed]
  for (const pick of spare) {
    const more = brief(pick, 300)
    if (size([...texts, more]) > room) continue
    texts.push(more)
    picks.push(pick)
  }
  return { picks, text: texts.join('\n') }
}

/** What a model must know to write a workflow for this request. `workflow_prompt`, `build` and `replace` all use it. */
export async function writePrompt(context: Context, request: string, existing?: Workflow) {
  const catalog = await loadCatalog(context)
  const { needed, spare } = planNodes(finderFor(context, catalog), request, existing)
  const rules = trapsFor(request, needed).map((trap) => `- ${trap}`)
  // The signatures get what these leave of the budget.
  const sections = [draftCard, `Traps:\n${rules.join('\n')}`]
  const room = budget - [...sections, legend].join('\n\n').length
  const { picks, text } = describeNodes(catalog, needed.slice(0, mostNodes), spare, request, room)
  return { prompt: [...sections, `${legend}\n${text}`].join('\n\n'), picks, catalog }
}
