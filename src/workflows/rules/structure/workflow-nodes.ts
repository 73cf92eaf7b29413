import { isRecord } from '../../../core/values.ts'
import { maxNodes } from '../analysis.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'

export const workflowNodes: Rule = {
  id: 'workflow-nodes',
  severity: 'error',
  description: 'A workflow has a list of at least one node, and each node is an object.',
  check({ data: { nodes } }, report) {
    if (!Array.isArray(nodes) || nodes.length === 0) {
      return report({ path: ['nodes'] }, 'The workflow needs "nodes", a list with at least one node.')
    }
    if (nodes.length > maxNodes) {
      return report({ path: ['nodes'] }, `Over ${maxNodes} nodes are not checked. Split the workflow.`)
    }
    nodes.forEach((node, index) => {
      if (!isRecord(node)) report({ path: ['nodes', index] }, `A node must be an object, not ${quote(node)}.`)
    })
  },
}
