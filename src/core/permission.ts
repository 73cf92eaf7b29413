import { type Caller, roles } from './caller.ts'
import { FlowjigError } from './errors.ts'
import type { Approval, Call, Grant, Operation } from './operation.ts'

const leastRole = (operation: Operation) => operation.role ?? (operation.effect === 'read' ? 'viewer' : 'editor')

export const mayCall = (caller: Caller, operation: Operation): boolean =>
  roles.indexOf(caller.role) >= roles.indexOf(leastRole(operation))

export function checkRole(caller: Caller, operation: Operation): void {
  if (mayCall(caller, operation)) return
  throw new FlowjigError('denied', `${operation.name} needs the ${leastRole(operation)} role; yours is ${caller.role}.`)
}

export function checkReach(caller: Caller, operation: Operation, input: unknown): void {
  if (!caller.remote || !operation.local?.(input)) return
  throw new FlowjigError(
    'denied',
    `This call of ${operation.name} would use the server's own files or commands, which a remote caller may not.`,
  )
}

/** Returns once the person has agreed, now or for good. Nothing in a call's input counts as a yes. */
export async function seekApproval(
  { question, grant }: Approval,
  operation: Operation,
  call: Call,
  granted: readonly Grant[],
): Promise<void> {
  if (grant && granted.includes(grant)) return
  if (call.ask) {
    if (await call.ask(question)) return
    throw new FlowjigError('denied', `The person said no to: ${question}`)
  }
  const command = operation.commands?.[0]?.usage.replace(/ [<[].*/, '')
  const ways = [
    command && `run \`flowjig ${command}\` themselves`,
    grant && `allow it for good with "allow": ["${grant}"] in Flowjig's config.json, or FLOWJIG_ALLOW=${grant}`,
  ].filter(Boolean)
  const advice = ways.length > 0 ? `\nAsk them to ${ways.join(', or to ')}.` : ''
  throw new FlowjigError('denied', `A person must approve this, and cannot be asked from here: ${question}${advice}`)
}
