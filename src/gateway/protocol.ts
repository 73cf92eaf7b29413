import { hostname } from 'node:os'
import type { Payload } from '../core/host.ts'
import type { Scope } from '../core/services.ts'
import { sha256 } from '../platform/digest.ts'
import { folders } from '../platform/folders.ts'
import type { Message } from './rpc/wire.ts'

/** The revisions of MCP that open with `initialize`, newest first. */
export const sessionVersions = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05', '2024-10-07']

/** The revision in which each request stands alone, and says in its `_meta` who sends it. */
export const statelessVersion = '2026-07-28'

export const envelopeKeys = {
  version: 'io.modelcontextprotocol/protocolVersion',
  client: 'io.modelcontextprotocol/clientInfo',
  capabilities: 'io.modelcontextprotocol/clientCapabilities',
  server: 'io.modelcontextprotocol/serverInfo',
  logLevel: 'io.modelcontextprotocol/logLevel',
}

export const isStateless = (message: unknown): message is Message =>
  ((message as Message | null)?.params?._meta as Payload | undefined)?.[envelopeKeys.version] !== undefined

/** By this key in its answer to `initialize`, Flowjig knows itself at the end of a URL. */
export const instanceKey = 'flowjig/instance'

export const instanceOf = (scope: Scope): string => sha256(`${hostname()}\n${scope.use(folders).data}`, 16)

/** Set for each command that the gateway starts, so that Flowjig knows itself at the end of a pipe. */
export const upstreamVariable = 'FLOWJIG_IS_UPSTREAM'
