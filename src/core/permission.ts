import { type Caller, type Role, roles } from './caller.ts'
import { FlowjigError } from './errors.ts'
import type { Approval, Call, Context, Grant, Operation } from './operation.ts'

const leastRole = (operation: Operation) => operation.role ?? (operation.effect === 'read' ? 'viewer' : 'editor')

export const hasRole = (caller: Caller, least: Role): boolean => roles.indexOf(caller.role) >= roles.indexOf(least)

export const mayCall = (caller: Caller, operation: Operation): boolean => hasRole(caller, leastRole(operation))

export function checkRole(caller: Caller, operation: Operation): void {
  if (mayCall(caller, operation)) return
  throw new FlowjigError('denied', `${operation.name} needs the ${leastRole(operation)} role; yours is ${caller.role}.`)
}

export function checkReach(caller: Caller, operation: Operation, input: unknown): void {
  if (!caller.remote) return
  if ((operation.workspace?.(input) ?? caller.workspace) !== caller.workspace) {
    throw new FlowjigError('denied', `Your token reaches only the workspace ${caller.workspace}.`)
  }
  if (!operation.local?.(input)) return
  throw new FlowjigError(
    'denied',
    `This call of ${operation.name} would use the server's own files or commands, which a remote caller may not.`,
  )
}

/** Returns once the person has agreed, now or for good. Nothing in a call's input counts as a yes. */
export async function seekApproval(
  operation: Operation,
  input: unknown,
  context: Context,
  ask: Call['ask'],
  granted: () => readonly Grant[],
): Promise<void> {
  const { kind, macro } = context.caller
  if (kind === 'person' && !macro) return
  // Things may change while the person thinks, and a yes counts only for the very words that they saw.
  for (let agreed: string | undefined; ; ) {
    const approval = await operation.approval?.(input, context)
    if (!approval || approval.question === agreed) return
    const { question, grant } = approval
    if (macro && !grant) throw new FlowjigError('denied', `Only a person may do this, never a macro: ${question}`)
    if (kind === 'person' || (grant && granted().includes(grant))) return
    if (!ask) throw cannotAsk(approval, operation)
    if (!(await ask(question))) throw new FlowjigError('denied', `The person said no to: ${question}`)
    agreed = question
  }
}

function cannotAsk({ question, grant }: Approval, operation: Operation): FlowjigError {
  const command = operation.commands?.[0]?.usage.replace(/ [<[].*/, '')
  const ways = [
    command && `run \`flowjig ${command}\` themselves, in a terminal`,
    grant && `allow it for good with "allow": ["${grant}"] in Flowjig's config.json, or FLOWJIG_ALLOW=${grant}`,
  ].filter(Boolean)
  const advice = ways.length > 0 ? `\nAsk them to ${ways.join(', or to ')}.` : ''
  return new FlowjigError('denied', `A person must approve this, and cannot be asked from here: ${question}${advice}`)
}
