import { asFlowjigError, FlowjigError } from './errors.ts'

/** The parameters or the result of an MCP message. */
export type Payload = Record<string, unknown>

/** MCP's levels of logging, from the least severe. */
export const logLevels = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency']

/** The MCP host that waits for a call. Both protocol generations look the same through it. */
export interface Host {
  /** Sampling, elicitation or roots. It fails where the host has not declared them. */
  request(method: string, params: Payload | undefined, signal?: AbortSignal): Promise<Payload>
  /** Progress is sent under the host's own token, and a log line only at a level that it wants. */
  notify(method: string, params: Payload): void
  /** The least level of log line that it has asked for. */
  logLevel?: string
}

export const rpcCodes = { parse: -32700, request: -32600, method: -32601, params: -32602, internal: -32603 }

/** A JSON-RPC error, kept whole so that it can be passed on as it came. */
export class RpcError extends FlowjigError {
  override name = 'RpcError'
  readonly rpc: { code: number; message: string; data?: unknown }

  constructor(rpc: RpcError['rpc']) {
    super('failed', rpc.message)
    this.rpc = rpc
  }
}

export function asRpc(error: unknown): RpcError['rpc'] {
  if (error instanceof RpcError) return error.rpc
  const { code, message } = asFlowjigError(error)
  return { code: code === 'usage' || code === 'not-found' ? rpcCodes.params : rpcCodes.internal, message }
}
