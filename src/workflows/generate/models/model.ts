import { GuardError, messageOf } from '../../../core/errors.ts'
import type { Context } from '../../../core/operation.ts'
import { redactText } from '../../../platform/secrets.ts'
import { GenerationError } from '../errors.ts'
import { defaultModel, modelSettings } from '../settings.ts'
import type { Answer, Provider, Question } from './provider.ts'

/** What some models and servers refuse, and how that error names it. The list of such models changes monthly. */
const optional = [
  ['temperature', /temperature/i],
  ['forced', /tool[_ ]choice/i],
  ['tool', /not support tools|tools? .{0,20}not supported|tool[_ ]choice|tools param|support tool use/i],
] as const

export interface Model {
  name: string
  ask(question: Question): Promise<Answer & { temperature?: number }>
}

function advice(status: number | undefined, variable: string): string {
  if (status === 401 || status === 403) return `Check ${variable}_API_KEY.`
  if (status === 404) return `Check the model's name and ${variable}_BASE_URL.`
  if (status === 429 || (status ?? 0) >= 500) return 'It was tried three times. Try again later, or check your quota.'
  return status ? '' : `Check that it is running and reachable, and ${variable}_BASE_URL.`
}

async function connect(context: Context, chosen: string | undefined) {
  const {
    provider,
    model = chosen,
    anthropicApiKey,
    anthropicBaseUrl,
    openaiApiKey,
    openaiBaseUrl,
  } = context.use(modelSettings)
  const name = chosen ?? model
  const hasOpenai = Boolean(openaiBaseUrl || openaiApiKey)
  const prefersAnthropic = anthropicApiKey && (!name || name.startsWith('claude'))
  if (provider ? provider === 'openai' : hasOpenai && !prefersAnthropic) {
    if (!hasOpenai) throw new GuardError('Set OPENAI_API_KEY, or OPENAI_BASE_URL for a compatible server.')
    const address = openaiBaseUrl ?? 'https://api.openai.com/v1'
    if (!name)
      throw new GuardError(`Name the model to call at ${new URL(address).host}, with --model or FLOWJIG_MODEL.`)
    const call = (await import('./openai.ts')).openai(name, openaiApiKey, address)
    return { name, call, address, key: openaiApiKey, variable: 'OPENAI' }
  }
  if (!anthropicApiKey) {
    throw new GuardError(
      'There is no model to call. Set ANTHROPIC_API_KEY, or OPENAI_BASE_URL and FLOWJIG_MODEL for a server such as Ollama. With no key, `flowjig prompt` gives a prompt for any model.',
    )
  }
  const address = anthropicBaseUrl ?? 'https://api.anthropic.com'
  const call: Provider = (await import('./anthropic.ts')).anthropic(name ?? defaultModel, anthropicApiKey, address)
  return { name: name ?? defaultModel, call, address, key: anthropicApiKey, variable: 'ANTHROPIC' }
}

/** The configured model, or the named one. What it refuses in a request is left out from then on. */
export async function modelFor(context: Context, chosen?: string): Promise<Model> {
  const { name, call, address, key, variable } = await connect(context, chosen)
  const refused: Partial<Question> = {}
  async function ask(wanted: Question): ReturnType<Model['ask']> {
    const question = { ...wanted, ...refused }
    try {
      return { ...(await call(question, context.signal)), temperature: question.temperature }
    } catch (cause) {
      context.signal?.throwIfAborted()
      const { status, error } = cause as { status?: number; error?: { error?: { message?: string } } }
      const said = error?.error?.message ? `${status} ${error.error.message}` : messageOf(cause)
      const [part] = optional.find(([each, words]) => status && !(each in refused) && words.test(said)) ?? []
      if (part) {
        refused[part] = undefined
        return ask(wanted)
      }
      const reason = redactText(key ? said.replaceAll(key, '[key]') : said)
        .slice(0, 500)
        .replace(/\.?$/, '.')
      throw new GenerationError(
        `Calling ${name} at ${new URL(address).host} failed: ${reason} ${advice(status, variable)}`.trim(),
        { cause },
      )
    }
  }
  return { name, ask }
}
