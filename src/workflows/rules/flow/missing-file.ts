import type { Node } from '../analysis.ts'
import { type Rule, within } from '../rule.ts'
import { listed, quote } from '../suggest.ts'

/** How n8n labels a parameter that names a file of the incoming item. */
const namesFile = /^Input (Binary Field|Data Field Name)$/
const passesOn = new Set(['if', 'filter', 'switch', 'noOp', 'limit', 'sort'])
const fileless = new Set(['manualTrigger', 'scheduleTrigger', 'cron', 'ai.agent', 'ai.chainLlm'])
const maxSteps = 50

/** The names that the files on a node's incoming items may have, or undefined where that is unknown. */
function filesInto({ incoming }: Node, walked: Set<Node>): string[] | undefined {
  const lists = incoming.map(({ from }) => filesFrom(from, walked))
  return lists.length > 0 && lists.every((list) => list !== undefined) ? lists.flat() : undefined
}

function filesFrom(node: Node, walked: Set<Node>): string[] | undefined {
  const { kind, version, parameters, data } = node
  if (walked.has(node)) return []
  // A failed item that goes on keeps its files.
  if (walked.add(node).size > maxSteps || !node.view || data.onError || data.continueOnFail) return undefined
  if (node.disabled || passesOn.has(kind)) return filesInto(node, walked)
  if (fileless.has(kind)) return []
  const options = Object(parameters.options)
  const plain = (name: unknown) => (typeof name === 'string' && !name.startsWith('=') ? [name] : undefined)
  if (kind === 'convertToFile') return plain(node.get('binaryPropertyName'))
  if (kind === 'set' && version >= 3.4) {
    const keeps = node.get('includeOtherFields') || JSON.stringify(parameters).includes('"type":"binary"')
    return keeps ? undefined : []
  }
  if (kind !== 'httpRequest' || version < 3) return undefined
  const own = plain(options.response?.response?.outputPropertyName ?? 'data')
  const kept = filesInto(node, walked)
  return own && kept && [...own, ...kept]
}

export const missingFile: Rule = {
  id: 'missing-file',
  severity: 'error',
  description: 'A node takes a file that its items do not carry: it has another name, or a node before dropped it.',
  check(workflow, report) {
    // In that mode files travel among the fields.
    if (Object(workflow.data.settings).binaryMode === 'combined') return
    for (const node of workflow.nodes) {
      for (const key of node.disabled ? [] : ['binaryPropertyName', 'inputDataFieldName']) {
        const name = node.view?.value(key)
        if (typeof name !== 'string' || !/^\w+$/.test(name)) continue
        if (!namesFile.test(node.view?.property(key)?.displayName ?? '')) continue
        const files = filesInto(node, new Set())
        if (!files || files.includes(name)) continue
        const advice =
          files.length > 0
            ? `They have ${listed([...new Set(files)].map(quote))}.`
            : 'Link the node that gives the file straight to this one. Set drops files unless includeOtherFields is on.'
        report(within(node, 'parameters', key), `The items that come in have no file ${quote(name)}. ${advice}`)
      }
    }
  },
}
