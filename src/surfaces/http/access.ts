import type { IncomingMessage, ServerResponse } from 'node:http'
import type { HttpBindings } from '@hono/node-server'
import type { MiddlewareHandler } from 'hono'
import { type Caller, defaultWorkspace } from '../../core/caller.ts'
import { FlowjigError } from '../../core/errors.ts'
import type { Runtime } from '../../core/runtime.ts'
import { audit } from '../../platform/audit.ts'
import { sha256 } from '../../platform/digest.ts'
import { defaultLimits, findToken, newToken, stateOf, type Token } from '../../platform/tokens.ts'
import { Refusal } from './refusal.ts'

/** What `Access.guard` leaves for a route. */
export interface Env {
  Bindings: HttpBindings
  Variables: {
    caller: Caller
    token: Token
    body: Buffer
    /** Counts the further requests that this one holds against the token's rate. */
    spend(requests: number): void
  }
}

const loopback = ['localhost', '127.0.0.1', '[::1]']
const sweepMs = 2000
const maxOpenRequests = 2000
const signInDays = 7

export const isLoopback = (host: string): boolean => loopback.includes(host === '::1' ? '[::1]' : host)

/** What one token is using. It may spend a minute's requests at once. */
interface Use {
  allowance: number
  at: number
  open: Set<ServerResponse>
}

function readBody(request: IncomingMessage, { maxBytes }: Token): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () => reject(new FlowjigError('limit', `This token may send ${maxBytes} bytes in one request.`))
    if (Number(request.headers['content-length']) > maxBytes) return refuse()
    const chunks: Buffer[] = []
    let size = 0
    request.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size > maxBytes) refuse()
      else chunks.push(chunk)
    })
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject)
  })
}

/** Who may reach the server: by which address, with which token, how often and with how much. */
export class Access {
  readonly #runtime: Runtime
  readonly #publicUrl?: URL
  readonly #signIns = new Map<string, Token>()
  readonly #uses = new Map<string, Use>()
  readonly #sweeper = setInterval(() => this.#sweep(), sweepMs).unref()
  #refusedAt = 0

  constructor(runtime: Runtime, publicUrl?: string) {
    this.#runtime = runtime
    this.#publicUrl = publicUrl ? new URL(publicUrl) : undefined
  }

  /**
   * A secret for the person who started the server, good until it stops. It is kept nowhere. Unless the server
   * has a public address, its holder counts as being on this machine.
   */
  signIn(): string {
    const terms = { name: 'console', kind: 'person', role: 'admin', workspace: defaultWorkspace } as const
    const { token, secret } = newToken({ ...terms, ...defaultLimits }, signInDays)
    this.#signIns.set(sha256(secret), token)
    return secret
  }

  /** For every route. A page elsewhere must not reach the server through a browser, nor by rebinding its name. */
  readonly checkAddress: MiddlewareHandler<Env> = (c, next) => {
    const { host = '', origin } = c.env.incoming.headers
    const hostname = host.toLowerCase().replace(/:\d+$/, '')
    if (!loopback.includes(hostname) && hostname !== this.#publicUrl?.hostname) {
      throw this.#noted(new FlowjigError('denied', 'This Host is not served. Behind a proxy, set --public-url.'))
    }
    if (origin !== undefined && origin !== `http://${host}` && origin !== this.#publicUrl?.origin) {
      throw this.#noted(new FlowjigError('denied', 'Requests from this Origin are not served.'))
    }
    return next()
  }

  /** For each route that needs a token. It sets `caller` and `token`, and reads the request into `body`. */
  readonly guard: MiddlewareHandler<Env> = async (c, next) => {
    const { incoming, outgoing } = c.env
    const hash = sha256(/^Bearer +(\S+)$/i.exec(incoming.headers.authorization ?? '')?.[1] ?? '')
    const token = this.#find(hash)
    const state = token && stateOf(token)
    if (!token || state !== 'valid') {
      const cause = state ? `This token is ${state}.` : 'Send a valid token as "Authorization: Bearer …".'
      const challenge = { 'www-authenticate': 'Bearer realm="flowjig"' }
      throw this.#noted(
        new Refusal('denied', 401, `${cause} Make one with \`flowjig token create\`.`, challenge),
        token,
      )
    }
    const proxied = this.#publicUrl || incoming.headers.forwarded || incoming.headers['x-forwarded-for']
    const remote = !this.#signIns.has(hash) || Boolean(proxied)
    const { kind, role, workspace } = token
    c.set('caller', { kind, role, workspace, remote, name: actorOf(token), session: token.id })
    c.set('token', token)

    const use = this.#uses.get(hash) ?? { allowance: token.rate, at: Date.now(), open: new Set() }
    this.#uses.set(hash, use)
    this.#spend(use, token)
    c.set('spend', (requests) => this.#spend(use, token, requests))
    use.open.add(outgoing)
    outgoing.on('close', () => use.open.delete(outgoing))
    c.set('body', await readBody(incoming, token).catch((error) => Promise.reject(this.#noted(error, token))))
    await next()
  }

  close(): void {
    clearInterval(this.#sweeper)
  }

  #find(hash: string): Token | undefined {
    return this.#signIns.get(hash) ?? findToken(this.#runtime.scope(defaultWorkspace), hash)
  }

  #spend(use: Use, token: Token, requests = 1): void {
    const perMs = token.rate / 60_000
    use.allowance = Math.min(token.rate, use.allowance + (Date.now() - use.at) * perMs)
    use.at = Date.now()
    const crowded = use.open.size >= maxOpenRequests
    if (use.allowance < requests || crowded) {
      const seconds = Math.max(Math.ceil((requests - use.allowance) / perMs / 1000), 1)
      const limit = crowded ? `have ${maxOpenRequests} requests open` : `make ${token.rate} requests a minute`
      const message = `This token may ${limit}. Try again in ${seconds} s.`
      throw this.#noted(new Refusal('limit', 429, message, { 'retry-after': String(seconds) }), token)
    }
    use.allowance -= requests
  }

  /** Ends the streams and the calls of tokens that have been revoked or have expired. */
  #sweep(): void {
    for (const [hash, { open, at }] of this.#uses) {
      const token = this.#find(hash)
      if (!token || stateOf(token) !== 'valid') for (const response of open) response.destroy()
      if (open.size === 0 && Date.now() - at > 60_000) this.#uses.delete(hash)
    }
  }

  /** At most ten a second are audited, so that a flood of refusals cannot push real events out of the trail. */
  #noted(error: FlowjigError, token?: Token): FlowjigError {
    if (Date.now() - this.#refusedAt < 100) return error
    this.#refusedAt = Date.now()
    const { code: outcome, message } = error
    const actor = token ? actorOf(token) : 'unknown'
    const trail = this.#runtime.scope(token?.workspace ?? defaultWorkspace).use(audit)
    trail.record({ kind: 'access', severity: 'warning', actor, name: 'http', outcome, message })
    return error
  }
}

const actorOf = ({ name, id }: Token) => `${name} (${id})`
