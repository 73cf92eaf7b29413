import type { Rule } from '../rule.ts'

const longest = 128

export const workflowName: Rule = {
  id: 'workflow-name',
  severity: 'error',
  description: `A workflow has a name of at most ${longest} characters. A clipboard copy, which has none, draws a warning.`,
  check({ data: { name } }, report) {
    const place = { path: ['name'] }
    if (name === undefined) report(place, 'The workflow has no name. Add one.', { severity: 'warning' })
    else if (typeof name !== 'string' || !name.trim()) report(place, 'The name must be text, and not empty.')
    else if (name.length > longest) report(place, `n8n takes a name of ${longest} characters at most. Shorten it.`)
  },
}
