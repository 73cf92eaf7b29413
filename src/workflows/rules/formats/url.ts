import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'

/** By kind of node, the parameters that it requests as they stand. */
const requested =
  /^(httpRequest(Tool)?|ai\.toolHttpRequest|rssFeedRead(Tool)?|sseTrigger) url$|^rssFeedReadTrigger feedUrl$|^graphql(Tool)? endpoint$|^ai\.mcpClient(Tool)? (endpointUrl|sseEndpoint)$/
const keys = new Set<unknown>(['url', 'feedUrl', 'endpoint', 'endpointUrl', 'sseEndpoint'])

export const url: Rule = {
  id: 'url',
  severity: 'error',
  description: 'An address that a node requests starts with http:// or https://, and is well formed.',
  check({ parameters }, report) {
    for (const text of parameters.ofType('string')) {
      const { node, key, value } = text
      if (!keys.has(key) || typeof value !== 'string' || text.parent || !requested.test(`${node.kind} ${key}`)) continue
      const address = value.replace(/^=/, '').trim()
      const ownPlaceholders = node.kind === 'ai.toolHttpRequest'
      const [start = ''] = address.split(ownPlaceholders ? '{' : '{{', 1)
      const whole = start === address
      if (!start) continue
      if (!['http://', 'https://'].some((scheme) => start.startsWith(scheme) || (!whole && scheme.startsWith(start)))) {
        report(text, `The address must start with https:// or http://, not ${quote(start.slice(0, 12))}.`)
      } else if ((whole || /\/\/[^/]+\//.test(start)) && !URL.canParse(start)) {
        report(text, 'This is not a valid address. Check its host and port.')
      } else if (/^https?:\/\/https?:/.test(start)) report(text, 'The address has its scheme twice. Remove one.')
      else if (!ownPlaceholders && /\/\{\w+}/.test(address)) {
        report(text, 'n8n sends {name} in an address as it stands. For a value, write {{ $json.name }}.', {
          severity: 'warning',
        })
      }
    }
  },
}
