import type { Analysis, Node } from '../analysis.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { flowOf, type Script } from './flow.ts'

/** Triggers whose items the workflow's owner does not write. */
const hearsStrangers = ({ isTrigger, kind }: Node) =>
  isTrigger && !/^(manualTrigger|scheduleTrigger|cron|interval|start|executeWorkflowTrigger|n8nTrigger)$/.test(kind)

const isOpen = (node: Node) => /^(webhook|formTrigger)$/.test(node.kind) && node.get('authentication') === 'none'

function targetOf({ value: { node, key, property } }: Script): { name: string; advice: string } | undefined {
  if (property?.typeOptions?.editor === 'sqlEditor' && node.kind !== 'merge') {
    return { name: 'SQL', advice: 'Write $1 in the query and pass the value as a query parameter.' }
  }
  if (key !== 'command' || (node.kind !== 'executeCommand' && node.kind !== 'ssh')) return undefined
  return {
    name: 'a shell command',
    advice: 'Pass it through .base64Encode() and decode it in the command, or check it against a list.',
  }
}

function strangerBehind(workflow: Analysis, source: Node): Node | undefined {
  return workflow.nodes.find((node) => hearsStrangers(node) && (node === source || workflow.isUpstream(node, source)))
}

const madeSafe = /\.(replace|replaceAll|base64Encode|hash|toFormat|format|toISO\w*)\(/

export const injection: Rule = {
  id: 'injection',
  severity: 'error',
  description:
    'Text from outside is spliced into SQL or a shell command, where a quote in it breaks the statement or runs another. ' +
    'It is an error where the text surely comes from a webhook or form that anyone can call.',
  check(workflow, report) {
    for (const script of flowOf(workflow).scripts) {
      const target = targetOf(script)
      if (!target) continue
      const spliced = script.read.flatMap(({ value: { source, type }, start, end }) => {
        const from = workflow.byName.get(source ?? '')
        if (!from || type === 'number' || type === 'boolean' || madeSafe.test(script.value.value.slice(start, end)))
          return []
        // What a service or a model returns is outside text too. In quotes, it is surely meant to be text.
        const isQuoted = script.value.value[start - 3] === "'"
        const stranger =
          strangerBehind(workflow, from) ?? (isQuoted && from.spec?.description.credentials ? from : undefined)
        return stranger ? { stranger, isSure: stranger === from && isOpen(from), start } : []
      })
      const worst = spliced.find(({ isSure }) => isSure) ?? spliced[0]
      if (!worst) continue
      const message = `Text from ${quote(worst.stranger.name)} ${worst.isSure ? 'goes' : 'may go'} into ${target.name} as it is.`
      report(script.value, `${message} ${target.advice}`, {
        offset: worst.start,
        severity: worst.isSure ? 'error' : 'warning',
      })
    }
  },
}
