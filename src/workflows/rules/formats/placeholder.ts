import type { Node } from '../analysis.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'

const marks =
  /\b(?:YOUR|REPLACE|INSERT)_[A-Z_]+\b|<__PLACEHOLDER\w*|[<[](?:your|YOUR|Your)[ _-][\w -]{1,40}[>\]]|^(?:TODO|CHANGE_?ME)$/

/** A prompt or a program may well speak of placeholders. */
const longest = 200

export const placeholder: Rule = {
  id: 'placeholder',
  severity: 'warning',
  description: 'No parameter still holds a stand-in such as YOUR_API_KEY.',
  check({ parameters }, report) {
    const told = new Set<Node>()
    for (const text of parameters.texts) {
      const found = text.value.length <= longest && text.key !== 'placeholder' && marks.exec(text.value)
      if (!found || told.has(text.node)) continue
      told.add(text.node)
      report(text, `${quote(found[0])} is a placeholder. Put the real value in.`, { offset: found.index })
    }
  },
}
