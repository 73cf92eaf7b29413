import { findSecrets, isPlaceholder, isSecretKey } from '../../../platform/secrets.ts'
import { fixedText } from '../literal.ts'
import type { Rule } from '../rule.ts'
import type { Value } from '../values.ts'

/** Whether its name gives a value away, as with a password field or an X-Api-Key header. */
function isNamedSecret({ key, holder, property, value }: Value<string>): boolean {
  const label = key === 'value' || key === 'stringValue' ? holder.name : undefined
  const masked = property?.typeOptions?.password && isSecretKey(property.name)
  if (!masked && (typeof label !== 'string' || value.length < 12 || !isSecretKey(label))) return false
  const text = fixedText(value) ?? ''
  return !isPlaceholder(text) && (masked || /^(\w+ )?(?=\S*\d)(?=\S*[a-z])\S{12,}$/i.test(text))
}

export const secret: Rule = {
  id: 'secret',
  severity: 'warning',
  description:
    'No key, token or password is typed into a parameter, where every export, execution and reader of the workflow ' +
    'has it.',
  check({ parameters }, report) {
    for (const text of parameters.texts) {
      const found = findSecrets(text.value).find(({ start, end }) => !isPlaceholder(text.value.slice(start, end)))
      if (!found && !isNamedSecret(text)) continue
      report(text, `This holds ${found?.kind ?? 'a secret'}, readable in every export. Keep it in an n8n credential.`, {
        offset: found?.start,
      })
    }
  },
}
