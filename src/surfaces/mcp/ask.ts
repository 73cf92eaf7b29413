import { createHash } from 'node:crypto'
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server'
import type { Call } from '../../core/operation.ts'
import { AnswerNeeded } from '../../core/runtime.ts'

/** An answer counts only for the very words that the person saw. */
const keyOf = (question: string) => createHash('sha256').update(question).digest('base64url')

/** Asks through elicitation, where the host has it. The host then repeats the call with the answer. */
export function askerFor(server: Server, { mcpReq }: ServerContext): Call['ask'] {
  const envelope: Record<string, unknown> | undefined = mcpReq.envelope
  const declared = (envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities) ?? server.getClientCapabilities()
  if (!declared?.elicitation) return undefined
  return async (question) => {
    const answer = inputResponse(mcpReq.inputResponses, keyOf(question))
    if (answer.kind !== 'elicit') throw new AnswerNeeded(question)
    return answer.action === 'accept' && answer.content?.approve === true
  }
}

export const questionFor = ({ message }: AnswerNeeded) =>
  inputRequired({
    inputRequests: {
      [keyOf(message)]: inputRequired.elicit({
        message,
        requestedSchema: {
          type: 'object',
          properties: { approve: { type: 'boolean', title: 'Approve' } },
          required: ['approve'],
        },
      }),
    },
  })
