import { FlowjigError, GuardError, messageOf } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { temporalSettings } from '../settings.ts'

/** Opens the client's or the worker's kind of connection. */
export async function connectWith<T>(
  connect: (options: { address: string; apiKey?: string; tls?: boolean }) => Promise<T>,
  scope: Scope,
): Promise<T> {
  const { temporalAddress: address, temporalApiKey: apiKey, temporalTls: tls } = scope.use(temporalSettings)
  if (!address)
    throw new GuardError('Set temporalAddress in config.json, or FLOWJIG_TEMPORAL_ADDRESS, to a Temporal server.')
  return connect({ address, apiKey, tls }).catch((cause) => {
    throw new FlowjigError('unavailable', `Temporal at ${address} cannot be reached: ${messageOf(cause)}`, { cause })
  })
}
