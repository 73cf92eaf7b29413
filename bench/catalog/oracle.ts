import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { actionsOf } from '../../src/workflows/catalog/actions.ts'
import type { Catalog } from '../../src/workflows/catalog/catalog.ts'
import type { Port } from '../../src/workflows/catalog/description.ts'
import type { WorkflowNode } from '../../src/workflows/workflow.ts'

const plain = (value: unknown) => JSON.parse(JSON.stringify(value))
const kinds = (ports: (Port | string)[] = []) => ports.map((port) => (typeof port === 'string' ? port : port.type))

/** Compares parameters, inputs and outputs with n8n's own, on these nodes and on every action of every version. */
export function compareWithN8n(catalog: Catalog, installation: string, given: WorkflowNode[]) {
  const { NodeHelpers, Workflow } = createRequire(join(resolve(installation), 'package.json'))('n8n-workflow')
  const blank = catalog.types
    .filter((type) => !/Tool$/.test(type))
    .flatMap((type) => catalog.versions(type).flatMap((version) => catalog.node(type, version) ?? []))
    .flatMap((node) =>
      actionsOf(node).map(({ parameters }) => ({
        name: 'Node',
        type: node.type,
        typeVersion: node.version,
        parameters,
      })),
    )
  const differing: string[] = []
  const nodes: Omit<WorkflowNode, 'position'>[] = [...given, ...blank]
  for (const node of nodes) {
    const type = catalog.node(node.type, node.typeVersion)
    if (!type) continue
    const { description } = type
    const theirs = plain(node)
    // The constructor resolves each node's parameters, as before every run.
    const workflow = new Workflow({
      nodes: [theirs],
      connections: {},
      nodeTypes: { getByNameAndVersion: () => ({ description }) },
    })
    const ours = [
      type.view(node.parameters).resolved(),
      kinds(type.inputs(node.parameters)),
      kinds(type.outputs(node.parameters, node.onError)),
    ]
    const wanted = [
      theirs.parameters,
      kinds(NodeHelpers.getNodeInputs(workflow, theirs, description)),
      kinds(NodeHelpers.getNodeOutputs(workflow, theirs, description)),
    ]
    if (!isDeepStrictEqual(plain(ours), plain(wanted)))
      differing.push(`${node.type}@${node.typeVersion} ${JSON.stringify(node.parameters).slice(0, 100)}`)
  }
  return { compared: nodes.length, differing }
}
