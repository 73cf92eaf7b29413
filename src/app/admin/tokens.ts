import { z } from 'zod'
import { roles, workspaceName } from '../../core/caller.ts'
import { FlowjigError } from '../../core/errors.ts'
import { type Context, operation } from '../../core/operation.ts'
import {
  defaultLimits,
  listTokens,
  newToken,
  revokeToken,
  saveToken,
  stateOf,
  tokenSchema,
} from '../../platform/tokens.ts'

// None of these is a tool: a token must never reach a model.

/** Whoever has the machine manages every workspace's tokens. */
const visibleTokens = (context: Context) => listTokens(context, context.caller.remote ? context.workspace : undefined)

const create = operation({
  name: 'token_create',
  description: 'Make a token for flowjig serve. It is shown once, and only its hash is kept.',
  input: z.object({
    name: z
      .string()
      .regex(/^[^\p{C}]{1,80}$/u, 'Use 1 to 80 visible characters')
      .optional()
      .describe('Who or what will hold it.'),
    role: z.enum(roles).default('editor').describe('What it may do.'),
    workspace: z
      .string()
      .regex(workspaceName, 'Use up to 40 small letters, digits and hyphens')
      .optional()
      .describe('The only workspace that it reaches. By default, this one.'),
    kind: tokenSchema.shape.kind.default('agent').describe("A person's token can approve, and so is refused for MCP."),
    days: z.number().positive().max(3650).default(90).describe('Days until it expires.'),
    rate: z.int().positive().default(defaultLimits.rate).describe('The most requests a minute.'),
    maxBytes: z
      .int()
      .min(1024)
      .max(2 ** 26)
      .default(defaultLimits.maxBytes)
      .describe('The largest request.'),
  }),
  output: tokenSchema.extend({ token: z.string() }),
  effect: 'write',
  role: 'admin',
  commands: [{ usage: 'token create [name]', example: 'flowjig token create laptop --role runner --days 30' }],
  workspace: (input) => input.workspace,
  approval: ({ role, kind, days, workspace }, context) => ({
    question: `Make a token of kind ${kind}, with the ${role} role in ${workspace ?? context.workspace}, for ${days} days?`,
  }),
  handler({ days, name, workspace, ...terms }, context) {
    const { token, secret } = newToken(
      { name: name ?? terms.role, workspace: workspace ?? context.workspace, ...terms },
      days,
    )
    saveToken(context, token, secret)
    return { ...token, token: secret }
  },
  text: ({ token, id, role, workspace, expiresAt }) =>
    `${token}\n\nThis is token ${id}: ${role} in ${workspace}, until ${expiresAt}. It will not be shown again.`,
})

const list = operation({
  name: 'token_list',
  description: 'List tokens, without their secrets.',
  input: z.object({}),
  output: z.object({ tokens: z.array(tokenSchema.extend({ state: z.enum(['valid', 'revoked', 'expired']) })) }),
  effect: 'read',
  role: 'admin',
  commands: [{ usage: 'token list', example: 'flowjig token list' }],
  handler: (_, context) => ({ tokens: visibleTokens(context).map((token) => ({ ...token, state: stateOf(token) })) }),
  text: ({ tokens }) =>
    tokens
      .map(({ id, name, role, workspace, kind, state, expiresAt }) =>
        [id, name, `${kind}, ${role} in ${workspace}`, state === 'valid' ? `until ${expiresAt}` : state].join('  '),
      )
      .join('\n') || 'There are no tokens. Make one with `flowjig token create`.',
})

const revoke = operation({
  name: 'token_revoke',
  description: 'Revoke a token. A running server refuses it at once.',
  input: z.object({ id: z.string().describe('From token list.') }),
  output: z.object({ id: z.string() }),
  effect: 'destructive',
  role: 'admin',
  commands: [{ usage: 'token revoke <id>', example: 'flowjig token revoke 5d41402abc4b' }],
  handler({ id }, context) {
    if (!visibleTokens(context).some((token) => token.id === id)) {
      throw new FlowjigError('not-found', 'There is no token with that id. See `flowjig token list`.')
    }
    revokeToken(context, id)
    return { id }
  },
  text: ({ id }) => `Revoked ${id}.`,
})

export const tokenOperations = [create, list, revoke]
