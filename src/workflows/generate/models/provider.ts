export interface Tool {
  name: string
  description: string
  schema: { type: 'object' } & Record<string, unknown>
}

export interface Question {
  /** The same in every attempt of a build, so that it can be cached. */
  system: string
  user: string
  /** Each of these three is left out for a model that refuses it. */
  tool?: Tool
  forced: boolean
  temperature?: number
}

export interface Answer {
  /** The arguments of its tool call, if it made one. */
  call?: unknown
  text: string
  /** Why it stopped before the end. */
  stopped?: 'length' | 'refusal'
  tokensInput: number
  tokensOutput: number
  tokensCached: number
}

/** Throws its SDK's errors, which carry the HTTP `status`. Both SDKs retry rate limits and outages by themselves. */
export type Provider = (question: Question, signal?: AbortSignal) => Promise<Answer>
