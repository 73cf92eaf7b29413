import { isEmpty } from '../literal.ts'
import { type Rule, within } from '../rule.ts'

export const queryParameters: Rule = {
  id: 'query-parameters',
  severity: 'error',
  description: 'An SQL query with $1 in it is given query parameters.',
  check({ nodes }, report) {
    for (const node of nodes) {
      const query = /^(postgres|mySql)(Tool)?$/.test(node.kind) && node.version >= 2 && node.get('query')
      // A function's body has parameters of its own.
      if (typeof query !== 'string' || /\$\w*\$|\bprepare\b/i.test(query)) continue
      const code = query.replace(/\{\{.*?(}}|$)|'[^']*('|$)|--.*/gs, '')
      const { queryReplacement } = (node.get('options') ?? {}) as Record<string, unknown>
      if (/\$1\b/.test(code) && isEmpty(queryReplacement)) {
        report(
          within(node, 'parameters', 'query'),
          'The query has $1, but no value for it. Set options.queryReplacement.',
        )
      }
    }
  },
}
