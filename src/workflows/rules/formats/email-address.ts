import { fixedText } from '../literal.ts'
import type { Rule } from '../rule.ts'

const keys = new Set<unknown>(['toEmail', 'ccEmail', 'bccEmail', 'sendTo', 'ccList', 'bccList', 'toRecipients'])

export const emailAddress: Rule = {
  id: 'email-address',
  severity: 'warning',
  description: "A mail's fixed recipient is an address.",
  check({ parameters }, report) {
    for (const value of parameters.ofType('string')) {
      const text = keys.has(value.key) && fixedText(value.value)
      if (text && !text.includes('@'))
        report(value, `${value.key} holds no e-mail address. Give one, such as name@example.com.`)
    }
  },
}
