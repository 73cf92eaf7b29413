import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { flowOf } from './flow.ts'

const hints: [RegExp, string][] = [
  [/^\s*```/, ' Remove the code fence.'],
  [/\{\{\s*\$/, ' Code takes no {{ }}: use $json and $input directly.'],
  [/^\s*(import|export) /, ' Code is the body of a function, so it cannot import or export.'],
  [/^\s*(def |for \w+ in .*:\s*$|# )/, ' For Python, set language and put the text in pythonCode.'],
]

export const codeSyntax: Rule = {
  id: 'code-syntax',
  severity: 'error',
  description: "A Code node's JavaScript does not parse. The node fails.",
  repair: 'Takes the code out of a Markdown fence.',
  check(workflow, report) {
    for (const { value, kind, snippets } of flowOf(workflow).scripts) {
      // A fence may parse, as a call of one template literal on another.
      const inner = kind === 'code' && /^\s*```\w*\r?\n(.*?)\r?\n```\s*$/s.exec(value.value)?.[1]
      if (inner) {
        const fix = { message: 'Removed the code fence.', apply: () => value.set(inner) }
        report(value, 'The code stands in a Markdown fence. Remove it.', { fix })
        continue
      }
      const error = kind === 'code' && snippets[0]?.error
      if (!error) continue
      const number = value.value.slice(0, error.at).split('\n').length
      const line = value.value.split('\n')[number - 1] ?? ''
      const hint = hints.find(([pattern]) => pattern.test(line))?.[1] ?? ''
      const where = line.trim() ? `: ${quote(line.trim())}` : ', where the code ends'
      report(value, `${error.message} on line ${number}${where}.${hint}`, { offset: error.at })
    }
  },
}
