import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { FlowjigError, messageOf } from '../../../core/errors.ts'
import { timeLimit } from '../../../platform/time-limit.ts'
import { jsonIn } from '../../n8n/json.ts'

const pageSize = 100
const tries = 4
const timeoutMs = 30_000
const longestPauseMs = 60_000

const page = z.object({
  totalWorkflows: z.number(),
  workflows: z.array(z.object({ id: z.number(), name: z.string(), description: z.string().nullish() })),
})

type Listed = z.output<typeof page>['workflows'][number]

/** n8n's template service, or one that stands in for it as N8N_TEMPLATES_HOST does for n8n. */
export class TemplateService {
  readonly #root: string
  readonly #signal: AbortSignal | undefined

  constructor(address: string, signal?: AbortSignal) {
    this.#root = address.replace(/\/+$/, '')
    this.#signal = signal
  }

  /** The first `max` free templates, a page at a time. */
  async *pages(max: number): AsyncGenerator<{ templates: Listed[]; total: number }> {
    const met = new Set<number>()
    for (let number = 1; met.size < max; number++) {
      const listed = page.safeParse(
        await this.#get(`${this.#root}/templates/search?price=0&rows=${pageSize}&page=${number}`),
      )
      if (!listed.success) {
        throw new FlowjigError('unavailable', `${this.#root} is no template service. Check FLOWJIG_TEMPLATES_URL.`)
      }
      const { workflows, totalWorkflows } = listed.data
      // The order shifts while it is read, so a template may come twice.
      const templates = workflows.filter(({ id }) => !met.has(id)).slice(0, max - met.size)
      if (templates.length === 0) return
      for (const { id } of templates) met.add(id)
      yield { templates, total: Math.min(max, totalWorkflows) }
      if (met.size >= totalWorkflows) return
    }
  }

  addressOf(id: number): string {
    return `${this.#root}/workflows/templates/${id}`
  }

  /** Undefined for one that is listed but withheld or gone. */
  async workflow(id: number): Promise<object | undefined> {
    return Object(await this.#get(this.addressOf(id))).workflow ?? undefined
  }

  async #get(url: string): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      let pauseMs = 250 * 2 ** attempt
      let reason: string
      try {
        const signal = timeLimit(timeoutMs, this.#signal)
        const response = await fetch(url, { signal, headers: { accept: 'application/json' } })
        const text = await response.text()
        if (response.status !== 429 && response.status < 500) return response.ok ? jsonIn(text) : undefined
        reason = `status ${response.status}`
        const asked = response.headers.get('retry-after') ?? ''
        if (/^\d+$/.test(asked)) pauseMs = Number(asked) * 1000
      } catch (error) {
        this.#signal?.throwIfAborted()
        reason = messageOf((error as Error).cause ?? error)
      }
      if (attempt === tries || pauseMs > longestPauseMs) {
        const advice = 'What was read is kept: run the same command later to go on from there.'
        throw new FlowjigError('unavailable', `The template service at ${this.#root} failed (${reason}). ${advice}`)
      }
      await sleep(pauseMs, undefined, { signal: this.#signal })
    }
  }
}
