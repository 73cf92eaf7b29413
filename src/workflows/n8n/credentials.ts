import { isRecord } from '../../core/values.ts'
import type { Catalog } from '../catalog/catalog.ts'
import type { Workflow, WorkflowNode } from '../workflow.ts'
import type { N8n } from './client.ts'
import { hasStatus } from './errors.ts'
import type { StoredWorkflow } from './stored.ts'

export interface Credential {
  id: string
  name: string
  type: string
}

export interface CredentialNeeded {
  service: string
  credentialType: string
  description: string
}

type Reference = NonNullable<WorkflowNode['credentials']>[string]

/** Never their secrets. Where n8n or the key does not list them, those that its workflows use; `all` is then false. */
export async function listCredentials(n8n: N8n): Promise<{ credentials: Credential[]; all: boolean }> {
  try {
    const listed = await n8n.list<Credential>('/credentials')
    return { credentials: listed.map(({ id, name, type }) => ({ id, name, type })), all: true }
  } catch (error) {
    if (!hasStatus(error, 403, 404, 405)) throw error
  }
  const workflows = await n8n.list<StoredWorkflow>('/workflows', { excludePinnedData: true })
  const used = workflows
    .flatMap(({ nodes }) => nodes.flatMap((node) => Object.entries(node.credentials ?? {})))
    .flatMap(([type, { id, name = '' }]) => (id ? [[id, { id, name, type }] as const] : []))
  return { credentials: [...new Map(used).values()], all: false }
}

/** Credentials that belong to no one service, and so say nothing of where they may go. */
const generic = /^(http\w+Auth|oAuth[12]Api|jwtAuth)$/
const addressKey = /^(?!cachedResult).*(url|uri|endpoint|host|domain|server)/i

/** The values, at any depth of a node's parameters, that may say where it sends. */
export const addressesOf = (value: unknown): unknown[] =>
  Object.entries(isRecord(value) || Array.isArray(value) ? value : {}).flatMap(([key, each]) =>
    each && addressKey.test(key) ? [each] : addressesOf(each),
  )

const choosesAddress = ({ type, parameters }: WorkflowNode) =>
  /httpRequest/i.test(type) || addressesOf(parameters).length > 0

/** The credential that a node gets, or what the user must do. */
function choose(node: WorkflowNode, type: string, wanted: Reference, ofType: Credential[], all: boolean) {
  const named = ofType.filter(({ name }) => name === wanted.name)
  // The name comes first. Old releases count their ids up from 1, so an export's may be another credential's here.
  const isForeign = all && wanted.name && /^\d+$/.test(wanted.id ?? '')
  const known = named.length === 1 ? named[0] : ofType.find(({ id }) => id === wanted.id && !isForeign)
  if (known || (wanted.id && !all)) return known ?? wanted
  const there = ofType.length > 0 ? ` This n8n has: ${ofType.map(({ name }) => `"${name}"`).join(', ')}.` : ''
  if (named.length > 1) return `Several are named "${wanted.name}": rename one in n8n.`
  if (wanted.name) return `Create one named "${wanted.name}" in n8n, and choose it there or deploy again.${there}`
  if (ofType.length === 0) return 'Create one in n8n, and choose it there or deploy again.'
  const safe = all && !wanted.id && !generic.test(type) && !choosesAddress(node)
  return (safe && ofType.length === 1 && ofType[0]) || `Name the one to use, with \`credential:\`.${there}`
}

/**
 * Gives each node this n8n's ids for its credentials. One that is not named is bound by type alone only when
 * there is no other, and the node cannot send it to an address of its own choosing. With `unlisted`, one that
 * is said to be needed may yet be there.
 */
export async function bindCredentials(
  n8n: N8n,
  catalog: Catalog,
  workflow: Workflow,
): Promise<{ workflow: Workflow; credentialsNeeded: CredentialNeeded[]; unlisted?: boolean }> {
  const slotsOf = (node: WorkflowNode) => catalog.node(node.type, node.typeVersion)?.credentials(node.parameters ?? {})
  const typesOf = (node: WorkflowNode) => {
    const required = (slotsOf(node) ?? []).filter((slot) => slot.required && !node.disabled).map(({ name }) => name)
    return [...new Set([...Object.keys(node.credentials ?? {}), ...required])]
  }
  if (workflow.nodes.every((node) => typesOf(node).length === 0)) return { workflow, credentialsNeeded: [] }

  const { credentials, all } = await listCredentials(n8n)
  const credentialsNeeded: CredentialNeeded[] = []
  const nodes = workflow.nodes.map((node) => {
    const bound = typesOf(node).flatMap((type): [string, Reference][] => {
      const wanted = node.credentials?.[type] ?? {}
      const ofType = credentials.filter((each) => each.type === type)
      const chosen = choose(node, type, wanted, ofType, all)
      if (typeof chosen !== 'string') return [[type, { id: chosen.id, name: chosen.name }]]
      if (!node.disabled && (slotsOf(node)?.some(({ name }) => name === type) ?? true)) {
        const service = catalog.credentialTypes.get(type)?.displayName ?? type
        credentialsNeeded.push({ service, credentialType: type, description: `For "${node.name}". ${chosen}` })
      }
      // Another n8n's id would fail only at run time. With no id at all, n8n 1 picks any credential of the type.
      return wanted.name ? [[type, { id: null, name: wanted.name }]] : []
    })
    return { ...node, credentials: bound.length > 0 ? Object.fromEntries(bound) : undefined }
  })
  return { workflow: { ...workflow, nodes }, credentialsNeeded, unlisted: !all }
}
