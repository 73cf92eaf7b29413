import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'

/** By kind of node, the parameters that it requests as they stand. */
const requested = new Map([
  ['httpRequest', ['url']],
  ['httpRequestTool', ['url']],
  ['rssFeedRead', ['url']],
  ['rssFeedReadTool', ['url']],
  ['rssFeedReadTrigger', ['feedUrl']],
  ['sseTrigger', ['url']],
  ['graphql', ['endpoint']],
  ['ai.toolHttpRequest', ['url']],
  ['ai.mcpClient', ['endpointUrl']],
  ['ai.mcpClientTool', ['endpointUrl', 'sseEndpoint']],
])

const schemes = ['http://', 'https://']

/** `start` is the address as far as its first variable part. */
function problemWith(start: string, whole: boolean): string | undefined {
  if (!schemes.some((scheme) => start.startsWith(scheme) || (!whole && scheme.startsWith(start)))) {
    return `The address must start with https:// or http://, not ${quote(start.slice(0, 12))}.`
  }
  if (/^https?:\/\/https?:/.test(start)) return 'The address has its scheme twice. Remove one.'
  const hasHost = whole || /^\w+:\/\/[^/]+\//.test(start)
  return hasHost && !URL.canParse(start) ? 'This is not a valid address. Check its host and port.' : undefined
}

/** A gap that a template leaves for its user, as in `<your endpoint>`, is filled in after deploy. */
const isGap = (start: string) => /^["<[]|^\w+ \w|your/i.test(start.slice(0, 60))

export const url: Rule = {
  id: 'url',
  severity: 'error',
  description: 'An address that a node requests starts with http:// or https://, and is well formed.',
  check({ parameters }, report) {
    for (const text of parameters.ofType('string')) {
      const { node, property, value } = text
      if (typeof value !== 'string' || text.parent || !requested.get(node.kind)?.includes(property.name)) continue
      const address = value.replace(/^=/, '').trim()
      const ownPlaceholders = node.kind === 'ai.toolHttpRequest'
      const [start = ''] = address.split(ownPlaceholders ? '{' : '{{', 1)
      const problem = start && problemWith(start, start === address)
      if (problem) report(text, problem, { severity: isGap(start) ? 'warning' : 'error' })
      else if (!ownPlaceholders && /\/\{\w+}/.test(address)) {
        const message = 'n8n sends {name} in an address as it stands. For a value, write {{ $json.name }}.'
        report(text, message, { severity: 'warning' })
      }
    }
  },
}
