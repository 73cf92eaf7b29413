import { isRecord } from '../../../core/values.ts'
import { attachments } from '../../draft/node.ts'
import { pickFields } from '../../draft/values.ts'
import { type Action, actionsOf } from '../actions.ts'
import type { Catalog } from '../catalog.ts'
import { choicesOf, groupsOf, isDecoration, type Property } from '../description.ts'
import type { NodeType } from '../node-type.ts'
import type { View } from '../view.ts'
import { isBlank } from './fields.ts'
import { guideFor } from './guides.ts'

/** The sub-node that stands in for each kind of attachment that a node cannot do without. */
export const usualAttachments: Record<string, string> = {
  ai_languageModel: 'lmChatOpenAi',
  ai_embedding: 'embeddingsOpenAi',
  ai_document: 'documentDefaultDataLoader',
  ai_memory: 'memoryBufferWindow',
  ai_tool: 'toolCalculator',
  ai_textSplitter: 'textSplitterRecursiveCharacterTextSplitter',
  ai_outputParser: 'outputParserItemList',
  ai_vectorStore: 'vectorStoreInMemory',
  ai_retriever: 'retrieverVectorStore',
  ai_reranker: 'rerankerCohere',
}

/** The key under which a draft attaches that kind of sub-node. */
export const attachmentKey = (kind: string): string => [...attachments].find(([, each]) => each === kind)?.[0] ?? kind

const isPlain = (text: string) => /^[A-Za-z][\w-]*$/.test(text) && !/^(true|false|null)$/i.test(text)

/** YAML on one line. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`
  if (!isRecord(value)) return typeof value === 'string' && isPlain(value) ? value : JSON.stringify(value)
  return `{${Object.entries(value)
    .map(([key, inner]) => `${inline(key)}: ${inline(inner)}`)
    .join(', ')}}`
}

function sampleLocator({ modes = [], name }: Property, node: NodeType): unknown {
  for (const mode of modes.filter((each) => each.type !== 'list' && each.name !== 'url').reverse()) {
    const fits = (text: string) =>
      (mode.validation ?? []).every(({ properties }) => new RegExp(`^(?:${properties.regex})$`).test(text))
    const value = [mode.placeholder?.replace(/^e\.g\.? /, ''), 'example', '123'].find(
      (text) => text && !text.includes(' ') && text.length < 30 && fits(text),
    )
    if (value) return { [mode.name]: value }
  }
  return node.isTrigger || modes.length < 2 ? { list: 'ID' } : `{{ $json.${name} }}`
}

/** A value in draft form, or undefined where none is needed. */
function sample(property: Property, view: View, node: NodeType): unknown {
  const { name, type, typeOptions } = property
  const field = /^[a-z_]\w*$/i.test(name) ? name : 'value'
  const input = /Tool$/.test(node.type) ? `{{ $fromAI('${field}') }}` : `{{ $json.${field} }}`
  const fixed = /url$/i.test(name) ? 'https://example.com' : 'example'
  const text = node.isTrigger || property.noDataExpression ? fixed : input
  const many = (value: unknown) => (typeOptions?.multipleValues ? [value] : value)
  const choice = choicesOf(property).find((each) => view.shows(each) && each.value !== '')?.value
  switch (type) {
    case 'options':
      return choice ?? text
    case 'multiOptions':
      return [choice ?? 'example']
    case 'resourceLocator':
      return sampleLocator(property, node)
    case 'workflowSelector':
      return 'WORKFLOW_ID'
    case 'resourceMapper': {
      const matches = /update|upsert/.test(typeOptions?.resourceMapper?.mode ?? '')
      return matches
        ? { id: input.replace(field, 'id'), status: 'done', matchingColumns: ['id'] }
        : { email: input.replace(field, 'email') }
    }
    case 'filter':
      return '{{ $json.total }} > 100'
    case 'json':
      return { key: 'value' }
    case 'collection':
      return undefined
    case 'fixedCollection': {
      const [group, other] = groupsOf(property)
      const entry = group && fill((given) => view.inside(property, given, group.name), {}, node)
      if (!group || isBlank(entry)) return undefined
      return other ? { [group.name]: many(entry) } : many(entry)
    }
    default:
      if (typeOptions?.editor === 'sqlEditor' || name === 'sqlQuery') return 'SELECT 1'
      return many(property.requiresDataPath ? 'name' : text)
  }
}

/** Gives each parameter that shows and needs a value one. That can show others, so it goes on until none is left. */
function fill(
  viewOf: (given: unknown) => View,
  given: Record<string, unknown>,
  node: NodeType,
): Record<string, unknown> {
  const view = viewOf(given)
  for (const property of view.shown) {
    const { name, type, required, typeOptions } = property
    if (name in given || isDecoration(property) || type === 'hidden') continue
    const isNeeded = required || type === 'resourceLocator' || type === 'filter' || typeOptions?.minRequiredFields
    const value =
      isNeeded && (isBlank(property.default) || type === 'resourceMapper' || type === 'filter')
        ? sample(property, view, node)
        : undefined
    if (value !== undefined) return fill(viewOf, { ...given, [name]: value }, node)
  }
  return given
}

/** One node of a draft, less its name: the type, its parameters and what must be attached to it. */
export function exampleOf(catalog: Catalog, node: NodeType, action: Action): { line: string; needs: string[] } {
  const guided = guideFor(node, action)?.example
  const selecting = pickFields(action.parameters, (_, key) => !action.isDefault || (key !== 'mode' && key !== 'action'))
  const parameters = fill((given) => node.view(given), { ...selecting, ...guided, ...selecting }, node)
  const version = node.version === catalog.defaultVersion(node.type) ? '' : `@${node.version}`
  const needs = (node.inputs(parameters) ?? [])
    .filter(({ type, required }) => required && type !== 'main')
    .map(({ type }) => type)
  const type = catalog.shortName(node.type) + version
  return {
    line: `${type.startsWith('@') ? JSON.stringify(type) : type}: ${inline(parameters)}`,
    needs,
  }
}

/** The node as entries of a draft's `nodes`, with the sub-nodes that it cannot do without. */
export function draftExample(catalog: Catalog, node: NodeType, action: Action, name: string): string {
  const { line, needs } = exampleOf(catalog, node, action)
  const attached = [...new Set(needs)].map((kind) => {
    const key = attachmentKey(kind)
    const sub = catalog.node(catalog.resolve(usualAttachments[kind] ?? '') ?? '')
    const fitting =
      sub && actionsOf(sub).find(({ parameters }) => sub.outputs(parameters)?.some(({ type }) => type === kind))
    const labels = needs
      .filter((each) => each === kind)
      .map((_, at) => `${key[0]?.toUpperCase()}${key.slice(1)}${at ? at + 1 : ''}`)
    return {
      line: `  ${key}: ${inline(labels.length > 1 ? labels : labels[0])}`,
      nodes: labels.flatMap((label) => (sub && fitting ? draftExample(catalog, sub, fitting, label) : [])),
    }
  })
  return [
    `${name}:`,
    `  ${line}`,
    ...attached.map((each) => each.line),
    ...attached.flatMap((each) => each.nodes),
  ].join('\n')
}
