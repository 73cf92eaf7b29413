import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { readsOfPart } from './fields.ts'
import { mender, renamed } from './mend.ts'
import { usesIn } from './uses.ts'

export const headerCase: Rule = {
  id: 'header-case',
  severity: 'error',
  description: "A webhook's header is read with capitals. n8n gives the names in lower case, so the value is empty.",
  repair: 'Writes the name in lower case.',
  check(workflow, report) {
    if (workflow.ofKind('webhook').length === 0) return
    const mend = mender()
    const uses = usesIn(workflow, (read) => {
      const headers = readsOfPart(workflow, read, 'headers')
      // A script that also tries the right spelling is sound.
      return headers.filter(({ name }) => !headers.some((other) => other.name === name.toLowerCase()))
    })
    for (const { script, use, offset, all } of uses) {
      const name = use.name.toLowerCase()
      const fix = mend(
        script,
        `Respelt the header as ${quote(name)}.`,
        all.map((each) => renamed(name, each)),
      )
      report(script.value, `n8n gives the names of headers in lower case. Read ${quote(name)}.`, { offset, fix })
    }
  },
}
