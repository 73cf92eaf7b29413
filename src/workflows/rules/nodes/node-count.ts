import type { Rule } from '../rule.ts'

export const nodeCount: Rule = {
  id: 'node-count',
  severity: 'error',
  description: 'Some triggers, such as the manual and the chat trigger, may stand only once in a workflow.',
  check({ nodes }, report) {
    const counts = new Map<string, number>()
    for (const node of nodes) {
      const { maxNodes, displayName } = node.spec?.description ?? {}
      if (!maxNodes) continue
      const count = (counts.get(node.type) ?? 0) + 1
      counts.set(node.type, count)
      if (count > maxNodes)
        report(node, `A workflow can have only ${maxNodes} ${displayName}. Link both flows to the first.`)
    }
  },
}
