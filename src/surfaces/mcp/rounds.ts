import type { Caller } from '../../core/caller.ts'
import type { Payload } from '../../core/host.ts'
import { envelopeKeys } from '../../gateway/protocol.ts'
import { callOf, type Exchange } from './call.ts'
import type { Offering } from './offering.ts'
import { Conversation, type Parked, waiting } from './waiting.ts'

/** One request of the 2026 generation, taken apart. A call with questions takes several. */
export interface Round {
  method: string
  params: Payload
  envelope: Payload
  /** The rest of `_meta`. */
  meta?: Payload
  inputResponses?: Payload
  requestState?: unknown
  signal: AbortSignal
  notify(method: string, params: Payload): void
}

/** Only these may end in `input_required`. */
const mayAsk = ['tools/call', 'prompts/get', 'resources/read']

/** Progress and logs go out with the round that is open, and logs only if it asked for them. */
const newsFor = ({ envelope, meta, notify }: Round): Pick<Exchange, 'notify' | 'progressToken'> => ({
  progressToken: meta?.progressToken,
  notify: (method, params) =>
    (method !== 'notifications/message' || envelope[envelopeKeys.logLevel]) && notify(method, params),
})

function begin(offering: Offering, caller: Caller, round: Round): Parked {
  const { method, params, envelope, meta } = round
  const conversation = new Conversation()
  const { notify, progressToken } = newsFor(round)
  const exchange: Exchange = {
    notify,
    progressToken,
    capabilities: mayAsk.includes(method) ? (envelope[envelopeKeys.capabilities] as Payload) : {},
    logLevel: envelope[envelopeKeys.logLevel] as string | undefined,
    signal: conversation.signal,
    meta,
    request: (...question) => conversation.ask(...question),
  }
  conversation.start(offering.answer(method, params, callOf(caller, exchange)))
  return { conversation, exchange }
}

export async function answerRound(offering: Offering, caller: Caller, round: Round): Promise<Payload> {
  const { workspace, session } = caller
  const calls = offering.runtime.scope(workspace).use(waiting)
  const call = round.requestState ? calls.take(session, String(round.requestState)) : begin(offering, caller, round)
  if (round.requestState) {
    Object.assign(call.exchange, newsFor(round))
    call.conversation.answer(round.inputResponses)
  }
  const next = await call.conversation.next(round.signal)
  if ('result' in next) return next.result
  return { resultType: 'input_required', inputRequests: next.questions, requestState: calls.park(session, call) }
}
