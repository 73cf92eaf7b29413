import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { flowOf, resolvesItself } from './flow.ts'

export const objectInText: Rule = {
  id: 'object-in-text',
  severity: 'warning',
  description: 'An object joined into a text, where it reads `[object Object]`.',
  check(workflow, report) {
    for (const { value, kind, read } of flowOf(workflow).scripts) {
      // These nodes write an object into their JSON or their query as JSON themselves.
      if (kind === 'code' || resolvesItself(value) || value.key === 'jsonOutput' || value.key === 'objectValue')
        continue
      for (const { value: shape, start, end } of read) {
        const isAlone = start === 3 && end >= value.value.length - 2
        if (isAlone || (shape.type === 'array' ? shape.element : shape)?.type !== 'object') continue
        const source = quote(value.value.slice(start, end).trim())
        report(value, `${source} is an object, and reads "[object Object]" in a text. Use JSON.stringify().`, {
          offset: start,
        })
      }
    }
  },
}
