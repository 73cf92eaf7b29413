import { createParser } from 'eventsource-parser'
import type { z } from 'zod'
import type { Operations } from '../../../src/app/app.ts'
import type { ErrorCode } from '../../../src/core/errors.ts'
import { token } from './token.ts'

export type Name = keyof Operations
export type Input<N extends Name> = z.input<Operations[N]['input']>
export type Output<N extends Name> = z.output<Operations[N]['output']>

type Code = ErrorCode | 'signed-out' | 'offline'

class ApiError extends Error {
  readonly code: Code

  constructor({ code, message }: { code: Code; message: string }) {
    super(message)
    this.code = code
  }
}

export const hasCode = (error: unknown, code: Code): boolean => error instanceof ApiError && error.code === code

const offline = () =>
  new ApiError({ code: 'offline', message: 'Flowjig does not answer. Check that `flowjig serve` is still running.' })

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { authorization: `Bearer ${encodeURIComponent(token() ?? '')}`, ...init.headers }
  const response = await fetch(`/api${path}`, { ...init, headers }).catch(() => Promise.reject(offline()))
  if (response.ok) return response
  // What is not JSON comes from a proxy in front.
  const { error } = await response.json().catch(() => Promise.reject(offline()))
  throw new ApiError(response.status === 401 ? { ...error, code: 'signed-out' } : error)
}

/** Hands over each server-sent event until the response ends. EventSource cannot send a token. */
export async function readEvents(response: Response, take: (event: string, data: unknown) => void): Promise<void> {
  const parser = createParser({ onEvent: ({ event = '', data }) => take(event, JSON.parse(data)) })
  const reader = (response.body as NonNullable<Response['body']>).pipeThrough(new TextDecoderStream()).getReader()
  const next = () => reader.read().catch(() => Promise.reject(offline()))
  for (let part = await next(); !part.done; part = await next()) parser.feed(part.value)
}

const post = (name: Name, input: unknown, accept: string, signal?: AbortSignal) =>
  request(`/${name}`, {
    method: 'POST',
    headers: { accept, 'content-type': 'application/json' },
    body: JSON.stringify(input),
    signal,
  })

export const call = async <N extends Name>(name: N, input: Input<N>, signal?: AbortSignal): Promise<Output<N>> =>
  (await post(name, input, 'application/json', signal)).json()

export async function callWithProgress<N extends Name>(name: N, input: Input<N>, tell: (message: string) => void) {
  let result: Output<N> | undefined
  await readEvents(await post(name, input, 'text/event-stream'), (event, data) => {
    if (event === 'error') throw new ApiError((data as { error: ApiError }).error)
    if (event === 'progress') tell((data as { message: string }).message)
    else result = data as Output<N>
  })
  if (!result) throw offline()
  return result
}
