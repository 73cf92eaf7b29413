import { isDeepStrictEqual } from 'node:util'
import type { Catalog } from '../catalog/catalog.ts'
import type { NodeType } from '../catalog/node-type.ts'
import type { WorkflowNode } from '../workflow.ts'
import { expandParameters, shortenParameters } from './parameters.ts'
import type { Path } from './spots.ts'
import { type Fields, isFields, Literal, listOf, mapFields, pickFields, untagged } from './values.ts'

/** The keys under which a node names its AI sub-nodes, and the kind of link that each makes. */
export const attachments = new Map(
  Object.entries({
    model: 'ai_languageModel',
    tools: 'ai_tool',
    memory: 'ai_memory',
    outputParser: 'ai_outputParser',
    embedding: 'ai_embedding',
    document: 'ai_document',
    textSplitter: 'ai_textSplitter',
    vectorStore: 'ai_vectorStore',
    retriever: 'ai_retriever',
    reranker: 'ai_reranker',
  }),
)

const kindOf = (key: string) =>
  attachments.get(key) ??
  attachments.get(key.replace(/s$/, '')) ??
  { tool: 'ai_tool', languageModel: 'ai_languageModel', parser: 'ai_outputParser' }[key] ??
  (key.startsWith('ai_') ? key : undefined)

/** What a node has besides its parameters and credentials. */
export const nodeSettings = [
  'disabled',
  'onError',
  'continueOnFail',
  'retryOnFail',
  'maxTries',
  'waitBetweenTries',
  'alwaysOutputData',
  'executeOnce',
  'notes',
  'notesInFlow',
  'extendsCredential',
]

const settingKeys = new Set([...nodeSettings, 'credential', 'credentials', 'webhookId'])
export const isSetting = (key: string) => settingKeys.has(key) || typeof kindOf(key) === 'string'
/** Taken as n8n's JSON has them, when a node is written with `type:`. */
const jsonKeys = new Set(['typeVersion', 'version', 'position', 'id'])
export const parameterKeys = ['parameters', 'params', 'with']

/** What a bare value under the type stands for, as in `code: |` or `if: "{{ … }} > 5"`. */
const mainParameters = ['jsCode', 'conditions', 'url']

export interface CompiledNode {
  node: WorkflowNode
  /** The key that names its type. */
  typeKey: string
  attached: { written: unknown; type: string; input: number; key: string }[]
}

export type Complain = (message: string, path: Path) => void

/** An agent or a chain has no input for an output parser until this is on. */
const lacksParserSwitch = (type: NodeType | undefined, parameters: Fields) =>
  !('hasOutputParser' in parameters) && type?.view(parameters).value('hasOutputParser') === false

function soleCredential(type: NodeType | undefined, parameters: Fields): string | undefined {
  const slots = type?.credentials(parameters) ?? []
  const [slot, other] = slots.length > 1 ? slots.filter(({ required }) => required) : slots
  return other ? undefined : slot?.name
}

/** `Name` alone where the node takes one type of credential, or else `{type: Name}`. */
function compileCredentials(
  written: unknown,
  node: WorkflowNode,
  type: NodeType | undefined,
  complain: (message: string) => void,
): WorkflowNode['credentials'] {
  const reference = (name: unknown) => (isFields(name) ? name : name ? { name: String(name) } : {})
  if (isFields(written)) return mapFields(written, reference) as WorkflowNode['credentials']
  const sole = soleCredential(type, node.parameters)
  if (sole) return { [sole]: reference(written === sole ? undefined : written) }
  const takes = type?.credentials(node.parameters).map(({ name }) => name)
  const advice = `Write credential: {${takes?.[0] ?? 'credentialType'}: ${written}}`
  if (takes?.length !== 0) complain(`The credential's type is not clear. ${advice}.`)
  else if (type?.description.credentials) complain('This node takes no credential until "authentication" is set.')
  else complain('This node takes no credential.')
  return undefined
}

/** Compiles `{httpRequest: {url: …}, credential: …}`, and forgives settings and parameters in each other's place. */
export function compileNode(name: string, written: unknown, catalog: Catalog, complain: Complain): CompiledNode {
  const fields = typeof written === 'string' ? { [written]: null } : isFields(written) ? written : {}
  const keys = Object.keys(fields).filter((key) => !isSetting(key))
  const keyed = keys.find((key) => catalog.resolve(key.replace(/@[\d.]+$/, '')))
  const flat = typeof fields.type === 'string' && (keyed !== keys[0] || catalog.resolve(fields.type) !== undefined)
  const typeKey = flat ? 'type' : (keyed ?? keys[0] ?? '')
  const [, spelt = '', pinned] = /^(.*?)(?:@v?(\d+(?:\.\d+)?))?$/s.exec(flat ? String(fields.type) : typeKey) ?? []
  if (!spelt) complain('This node has no type. Write "Name: {nodeType: {parameters}}".', [])
  const type = catalog.resolve(spelt) ?? (spelt.includes('.') ? spelt : `n8n-nodes-base.${spelt}`)
  const numbered = [pinned, fields.typeVersion, fields.version].map(Number).find((version) => version > 0)
  const typeVersion = numbered ?? catalog.defaultVersion(type) ?? 1
  const nodeType = catalog.node(type, typeVersion) ?? catalog.node(type)
  const declares = (key: string) => nodeType?.view({}).declared.has(key)

  const parameters = new Map<string, unknown>()
  const settings = new Map<string, unknown>()
  for (const [key, value] of Object.entries(fields)) {
    const main = key === typeKey && !flat && value !== null && !isFields(value) && mainParameters.find(declares)
    if (main) parameters.set(main, value)
    else if (key === typeKey ? !flat : parameterKeys.includes(key) && !declares(key)) {
      if (value !== null && !isFields(value)) complain(`Parameters are a map, as in "${key}: {name: value}".`, [key])
      for (const [inner, given] of Object.entries(isFields(value) ? value : {})) {
        const strayed = isSetting(inner) && declares(inner) === false && !(given instanceof Literal)
        ;(strayed ? settings : parameters).set(inner, given)
      }
    } else if (key !== typeKey) {
      const own = (isSetting(key) || jsonKeys.has(key)) && !(flat && !('parameters' in fields) && declares(key))
      ;(own ? settings : parameters).set(key, value)
    }
  }

  const parsed = [...settings.keys()].some((key) => kindOf(key) === 'ai_outputParser')
  if (parsed && lacksParserSwitch(nodeType, Object.fromEntries(parameters))) parameters.set('hasOutputParser', true)

  const within: Complain = (message, path) => complain(message, [typeKey, ...parameterKeys, ...path])
  const expanded = expandParameters({ type, typeVersion }, Object.fromEntries(parameters), nodeType, within)
  const node: WorkflowNode = { name, type, typeVersion, position: [0, 0], parameters: expanded }
  const attached: CompiledNode['attached'] = []
  for (const [key, tagged] of settings) {
    const value = untagged(tagged)
    const kind = kindOf(key)
    if (kind) {
      attached.push(
        ...listOf(tagged).map((each, at) => ({ written: each, type: kind, input: kind === 'ai_tool' ? 0 : at, key })),
      )
    } else if (key.startsWith('credential')) {
      const credentials = compileCredentials(value, node, nodeType, (message) => complain(message, [key, typeKey, key]))
      if (credentials) node.credentials = credentials
    } else if (!jsonKeys.has(key)) Object.assign(node, { [key]: value })
  }
  return { node, typeKey, attached }
}

export const typeKeyOf = ({ type, typeVersion }: WorkflowNode, catalog: Catalog): string =>
  catalog.shortName(type) + ((typeVersion ?? 1) === (catalog.defaultVersion(type) ?? 1) ? '' : `@${typeVersion ?? 1}`)

/** The reverse of `compileNode`. `attached` holds the names of its sub-nodes under their keys. */
export function shortenNode(node: WorkflowNode, catalog: Catalog, attached: Fields = {}): unknown {
  const type = catalog.node(node.type, node.typeVersion)
  const nearest = type ?? catalog.node(node.type)
  const stored = node.parameters ?? {}
  // The defaults of a version that the catalogue lacks are unknown, so nothing is left out.
  const short =
    type || !nearest ? shortenParameters(node, stored, type) : mapFields(stored, (value) => new Literal(value))
  const parameters = mapFields(short, (value, key) =>
    isSetting(key) && type?.view({}).declared.has(key) === false ? new Literal(stored[key]) : value,
  )
  if (attached.outputParser && lacksParserSwitch(type, parameters)) parameters.hasOutputParser = false
  const names = mapFields(node.credentials ?? {}, (each) => (isFields(each) ? each.name || each : each))
  const sole = soleCredential(nearest, stored) ?? ''
  const bare = Object.keys(names).length === 1 && typeof names[sole] === 'string' && names[sole] !== sole
  const rest = {
    ...(Object.keys(names).length > 0 && { credential: bare ? names[sole] : names }),
    ...attached,
    ...pickFields({ ...node }, (value, key) => nodeSettings.includes(key) && (value || value === 0)),
  }
  const typeKey = typeKeyOf(node, catalog)
  return isDeepStrictEqual([parameters, rest], [{}, {}]) ? typeKey : { [typeKey]: parameters, ...rest }
}
