import { type Role, roles } from '../core/caller.ts'
import { FlowjigError } from '../core/errors.ts'
import type { Context, Operation } from '../core/operation.ts'
import { hasRole } from '../core/permission.ts'

/** Anyone in a workspace may see what its runners' calls gave, but not what an upstream or a read keeps from them. */
export const readerOf = ({ origin, effect, role }: Operation): Role | undefined =>
  (origin || effect === 'read') && (role === 'editor' || role === 'admin') ? role : undefined

export const strictest = (among: (Role | undefined)[]): Role | undefined =>
  roles.findLast((role) => among.includes(role))

export function checkReader(what: string, reader: Role | undefined, { caller }: Context): void {
  if (!reader || hasRole(caller, reader)) return
  throw new FlowjigError('denied', `${what} holds results that need the ${reader} role; yours is ${caller.role}.`)
}
