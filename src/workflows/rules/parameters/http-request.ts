import { fixedText } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'

const token = /^[\w!#$%&'*+.^`|~-]*$/
const typeKeys = new Map<unknown, string>([
  ['genericCredentialType', 'genericAuthType'],
  ['predefinedCredentialType', 'nodeCredentialType'],
])

export const httpRequest: Rule = {
  id: 'http-request',
  severity: 'error',
  description:
    'Header names are ones that HTTP allows, and authentication names its type. A body on a GET, which most servers ignore, draws a warning.',
  check({ nodes, parameters }, report) {
    for (const node of nodes) {
      if (node.parameters.sendBody !== true) continue
      const method = node.get('method')
      if (method !== 'GET' && method !== 'HEAD') continue
      const message = `The method is ${method}, so the body is likely to be ignored. Set method to "POST", or send a query.`
      report(within(node, 'parameters', 'method'), message, { severity: 'warning' })
    }
    for (const node of nodes) {
      const key = typeKeys.get(node.parameters.authentication)
      if (!key || node.disabled || node.get(key) !== '') continue
      report(within(node, 'parameters', key), `Without ${key}, no credential is sent. Set it to the credential's type.`)
    }
    for (const text of parameters.texts) {
      const list = text.key === 'name' && text.parent?.parent?.parent?.key
      if (list !== 'headerParameters' && list !== 'responseHeaders' && list !== 'parametersHeaders') continue
      if (token.test(fixedText(text.value)?.trim() ?? '')) continue
      report(text, `${quote(text.value)} cannot be a header's name. Use letters, digits and hyphens, with no colon.`)
    }
  },
}
