import { setTimeout as sleep } from 'node:timers/promises'
import { GuardError, messageOf } from '../../core/errors.ts'
import { timeLimit } from '../../platform/time-limit.ts'
import { ApiError, hasStatus, ProviderError } from './errors.ts'
import { jsonIn } from './json.ts'
import type { Execution, StoredWorkflow } from './stored.ts'

export interface Address {
  baseUrl: string
  apiKey: string
  webhookUrl?: string
}

type Query = Record<string, string | number | boolean | undefined>
type Method = 'GET' | 'POST' | 'PUT' | 'DELETE'

const tries = 4
const timeoutSeconds = 60
const longestPauseSeconds = 30
const largestPage = 250

/** People paste what their browser or the API's docs show: with a page of the editor, or with `/api/v1`. */
function rootOf(typed: string): string {
  const scheme = /^(localhost|127\.|\[::1\])/.test(typed) ? 'http' : 'https'
  const url = URL.parse(typed.includes('://') ? typed : `${scheme}://${typed}`)
  if (!url?.protocol.startsWith('http')) {
    throw new GuardError('The address of n8n is not a URL. Set N8N_BASE_URL to one like https://n8n.example.com.')
  }
  return (
    url.origin +
    url.pathname.replace(/\/(api\/v1|home\/\w+|projects\/\w+|workflow\/\w+|settings\/api)(\/.*)?$|\/+$/, '')
  )
}

function pauseSeconds(response: Response | undefined, attempt: number): number {
  const asked = response?.headers.get('retry-after')
  const seconds = asked ? Number(asked) || (Date.parse(asked) - Date.now()) / 1000 : 0
  return Math.max(seconds || 0, 0.125 * 2 ** attempt)
}

/** One n8n's public API. */
export class N8n {
  readonly baseUrl: string
  /** Where production webhooks are served. */
  readonly webhookUrl: string
  readonly #address: Address
  readonly signal?: AbortSignal

  constructor(address: Address, signal?: AbortSignal) {
    this.baseUrl = rootOf(address.baseUrl.trim())
    this.webhookUrl = address.webhookUrl?.replace(/\/+$/, '') ?? `${this.baseUrl}/webhook`
    this.#address = address
    this.signal = signal
    if (!/^[\x21-\x7e]+$/.test(address.apiKey.trim())) {
      throw new GuardError('The n8n API key holds a space or an odd character. Copy it again into N8N_API_KEY.')
    }
  }

  /** The same n8n for clearing up, which goes on after the call is cancelled. */
  get uninterrupted(): N8n {
    return new N8n(this.#address)
  }

  /** Tries again after a rate limit. After any other passing failure, only a request that is safe to repeat. */
  async request<T>(method: Method, path: string, { body, query }: { body?: unknown; query?: Query } = {}): Promise<T> {
    const url = new URL(`${this.baseUrl}/api/v1${path}`)
    for (const [key, value] of Object.entries(query ?? {})) {
      if (value !== undefined) url.searchParams.set(key, String(value))
    }
    for (let attempt = 1; ; attempt++) {
      let response: Response | undefined
      try {
        response = await this.send(url, {
          method,
          headers: { 'x-n8n-api-key': this.#address.apiKey.trim(), 'content-type': 'application/json' },
          body: body === undefined ? undefined : JSON.stringify(body),
        })
        return (await this.#read(response, `${method} ${path}`)) as T
      } catch (error) {
        const passing = hasStatus(error, 429) || (method !== 'POST' && isPassing(error))
        const pause = pauseSeconds(response, attempt)
        if (!passing || attempt === tries || pause > longestPauseSeconds) throw error
        await sleep(pause * 1000, undefined, { signal: this.signal })
      }
    }
  }

  /** Every page of a list, or as many as hold `limit` entries. */
  async list<T>(path: string, query: Query = {}, limit = Number.POSITIVE_INFINITY): Promise<T[]> {
    const found: T[] = []
    let cursor: string | undefined
    do {
      const page = await this.request<{ data: T[]; nextCursor?: string | null }>('GET', path, {
        query: { ...query, limit: Math.min(limit, largestPage), cursor },
      })
      if (!Array.isArray(page.data)) throw this.#notN8n()
      found.push(...page.data)
      cursor = page.nextCursor ?? undefined
    } while (cursor && found.length < limit)
    return found.slice(0, limit)
  }

  workflow(id: string): Promise<StoredWorkflow> {
    return this.request('GET', workflowPath(id))
  }

  execution(id: string): Promise<Execution> {
    return this.request('GET', executionPath(id), { query: { includeData: true } })
  }

  /** One plain request to this n8n, with no key. It follows no redirect, which could take a key elsewhere. */
  async send(url: URL | string, init: RequestInit = {}, seconds = timeoutSeconds): Promise<Response> {
    const signal = timeLimit(seconds * 1000, this.signal)
    try {
      return await fetch(url, { ...init, redirect: 'manual', signal })
    } catch (error) {
      this.signal?.throwIfAborted()
      const cause = (error as Error).cause ?? error
      const reason = signal.aborted ? `no answer in ${seconds} s` : messageOf(cause) || codeOf(cause)
      throw new ProviderError(
        `Cannot reach n8n at ${new URL(url).origin} (${reason}). Check that it is running, and that N8N_BASE_URL is its address.`,
        { cause },
      )
    }
  }

  #notN8n(): ProviderError {
    return new ProviderError(
      `${this.baseUrl} does not serve n8n's API. Check N8N_BASE_URL, and that the API is on (Settings > n8n API).`,
    )
  }

  async #read(response: Response, what: string): Promise<unknown> {
    const { status } = response
    const text = await response.text().catch((cause) => {
      throw new ProviderError(`n8n at ${this.baseUrl} broke off its answer.`, { cause: cause.cause ?? cause })
    })
    const json = jsonIn(text)
    if (response.ok && (json || status === 204)) return json
    const location = response.headers.get('location')
    if (location) {
      const target = new URL(location, this.baseUrl).href
      throw new ProviderError(`${this.baseUrl} redirects to ${rootOf(target)}. If that is n8n, set N8N_BASE_URL to it.`)
    }
    if (response.ok || (status === 404 && !json)) throw this.#notN8n()
    const said = Object(json).message ?? response.statusText
    const [, kind, id] = what.match(/\/(workflow|execution)s\/([^/]+)$/) ?? []
    const advice: Record<number, string | undefined> = {
      401: `n8n at ${this.baseUrl} refused the API key. Make one under Settings > n8n API, and set N8N_API_KEY to it.`,
      403: `n8n does not let this API key ${what} (${said}). Use a key with that scope.`,
      404: kind && `There is no ${kind} ${id} on ${this.baseUrl}.`,
      429: `n8n at ${this.baseUrl} is limiting requests. Try again in ${Math.ceil(pauseSeconds(response, 8))} s.`,
    }
    throw new ApiError(status, advice[status] ?? `n8n answered ${what} with ${status}: ${said}`)
  }
}

const codeOf = (cause: unknown) => (cause as { code?: string } | undefined)?.code

/** A failure of the way to n8n, which may be gone a moment later. */
export const isPassing = (error: unknown): boolean =>
  hasStatus(error, 502, 503, 504) ||
  (error instanceof ProviderError && ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'].includes(codeOf(error.cause) ?? ''))

function segment(id: string): string {
  if (!/^[\w-]+$/.test(id)) throw new GuardError(`"${id}" is not an id. An id holds only letters, digits, - and _.`)
  return id
}

export const workflowPath = (id: string): string => `/workflows/${segment(id)}`

export const executionPath = (id: string): string => `/executions/${segment(id)}`
