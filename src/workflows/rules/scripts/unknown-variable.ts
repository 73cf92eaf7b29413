import { variableNames } from '../../script/variables.ts'
import type { Rule } from '../rule.ts'
import { didYouMean, respelt } from '../suggest.ts'
import type { Script } from './flow.ts'
import { mender } from './mend.ts'
import { isGuarded, usesIn } from './uses.ts'

function advice(name: string, { place }: Script): string | undefined {
  if (/^(fetch|axios|XMLHttpRequest|\$http|\$helpers)$/.test(name)) return 'Use an HTTP Request node.'
  if (/^(moment|dayjs|luxon)$/.test(name)) return "Use $now or Luxon's DateTime."
  if (place === 'expression' && /^(Buffer|btoa|atob)$/.test(name)) return 'Use .base64Encode() or .base64Decode().'
  if (name === 'items') return place === 'each-item' ? 'For each item, use $input.item.' : 'Use $input.all().'
  if (name === 'item')
    return place === 'expression' ? 'Use $json.' : 'Loop over $input.all(), or run once for each item.'
  if (place !== 'expression' && /^\$(if|ifEmpty|min|max)$/.test(name)) return 'Only expressions have it.'
  return undefined
}

export const unknownVariable: Rule = {
  id: 'unknown-variable',
  severity: 'error',
  description: 'A variable that neither n8n nor the script defines. An expression comes out empty, and Code fails.',
  repair: "In an expression, respells one of n8n's variables that lacks its `$` or has the wrong letter case.",
  check(workflow, report) {
    const mend = mender()
    for (const found of usesIn(workflow, (read) => read.unknownVariables)) {
      const { script, use, read, offset } = found
      if (script.kind === 'code' && isGuarded(found) && script.value.value.includes(`typeof ${use.name}`)) continue
      const hint =
        advice(use.name, script) ?? didYouMean(use.name, [...variableNames(script.place), ...read.declared()]).trim()
      const fallback =
        script.kind === 'expression'
          ? `For a field, write $json.${use.name}; for text, put it in quotes.`
          : 'Declare it.'
      const right = respelt(use.name.replace(/^\$?/, '$'), variableNames(script.place))
      const edits = found.all.map(({ use: { node }, read }) => {
        // A bare `{{ input }}` is more likely another template's blank.
        const isRead = read.members.some((member) => member.node.object === node)
        const isSure = right && isRead && script.kind === 'expression' && !isGuarded(found)
        return isSure ? { start: read.at(node.start), end: read.at(node.end), text: right } : undefined
      })
      const fix = mend(script, `Respelt ${use.name} as ${right}.`, edits)
      report(script.value, `${use.name} is not defined. ${hint || fallback}`, { offset, fix })
    }
  },
}
