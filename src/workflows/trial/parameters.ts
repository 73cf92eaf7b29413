import { isRecord } from '../../core/values.ts'
import { isDecoration } from '../catalog/description.ts'
import type { NodeType } from '../catalog/node-type.ts'
import { isExpression, splitExpression } from '../script/parse.ts'
import type { Parameters, WorkflowNode } from '../workflow.ts'

/** One `{{ }}` in a parameter. */
export interface Part {
  parameter: string
  expression: string
}

/** Editors whose text the node itself fills in, with or without a leading `=`. */
const templates = ['sqlEditor', 'htmlEditor']
const telling = ['resource', 'operation', 'method', 'url']

/** The parameters that n8n would read: those that are set and show, and those that say what the node does. */
export function parametersOf({ parameters }: WorkflowNode, known: NodeType | undefined): Parameters {
  if (!known) return parameters
  const view = known.view(parameters)
  const resolved = view.resolved([...telling, ...Object.keys(parameters)])
  const read = Object.entries(resolved).flatMap(([name, value]) => {
    const property = view.property(name)
    if (!property || isDecoration(property)) return []
    const filledIn = templates.includes(property.typeOptions?.editor ?? '') && typeof value === 'string'
    return [[name, filledIn && !isExpression(value) ? `=${value}` : value]]
  })
  return Object.fromEntries(read)
}

/** A trial shows none of n8n's own secrets, and the rest exist only within the real node. */
const unknowable = /\$(env|secrets|credentials|parameter|response|request|pageCount|fromAI|value)\b/

/** The value with such expressions turned into plain text. */
export function evaluable(value: unknown): unknown {
  if (isExpression(value)) return unknowable.test(value) ? value.replace(/^=+/, '') : value
  if (Array.isArray(value)) return value.map(evaluable)
  if (!isRecord(value)) return value
  if (value.__rl) return evaluable(value.value)
  // A mapper's schema describes the columns, and is not sent.
  const entries = Object.entries(value).filter(([key]) => !(key === 'schema' && 'mappingMode' in value))
  return Object.fromEntries(entries.map(([key, each]) => [key, evaluable(each)]))
}

const testsForNothing = (condition: Parameters) =>
  /^(is)?(not)?(exists|empty)$/i.test(String(Object(condition.operator).operation ?? condition.operation))

/** The expressions that should come to something. In a list of named values, the name stands for the place. */
export function partsOf(value: unknown, parameter = ''): Part[] {
  if (isExpression(value)) {
    return splitExpression(value)
      .map(({ start, end }) => ({ parameter, expression: value.slice(start, end).trim() }))
      .filter(({ expression }) => expression && !unknowable.test(expression))
  }
  if (Array.isArray(value)) return value.flatMap((each, at) => partsOf(each, `${parameter}[${at}]`))
  if (!isRecord(value) || testsForNothing(value)) return []
  const label = parameter && typeof value.name === 'string' && !isExpression(value.name) && value.name
  return Object.entries(value).flatMap(([key, each]) =>
    partsOf(
      each,
      label && key === 'value' ? `${parameter.split('.')[0]}.${label}` : parameter ? `${parameter}.${key}` : key,
    ),
  )
}
