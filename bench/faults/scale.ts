import { renameReferences } from '../../src/workflows/script/references.ts'
import { connectionsOf, linksOf, type Workflow } from '../../src/workflows/workflow.ts'

function renamed({ nodes, connections }: Workflow, suffix: string) {
  const rename = (name: string) => name + suffix
  const rewrite = (key: string, value: unknown) =>
    typeof value === 'string' ? renameReferences(value, key === 'jsCode' ? 'code' : 'expression', rename) : value
  return {
    nodes: nodes.map(({ id, ...node }) => ({ ...JSON.parse(JSON.stringify(node), rewrite), name: rename(node.name) })),
    links: linksOf(connections).map((link) => ({ ...link, from: rename(link.from), to: rename(link.to) })),
  }
}

/** Real workflows joined end to end into one of at least this many nodes, so that its paths grow with its size. */
export function joined(workflows: Workflow[], size: number): Workflow {
  const parts: ReturnType<typeof renamed>[] = []
  for (let count = 0; count < size; count += parts.at(-1)?.nodes.length ?? 0) {
    parts.push(renamed(workflows[parts.length % workflows.length] as Workflow, ` ${parts.length}`))
  }
  const flows = parts.map(({ links }) => links.filter(({ type }) => type === 'main')).filter(({ length }) => length)
  const joints = flows.slice(1).flatMap((links, at) => {
    const from = flows[at]?.find(({ to }) => flows[at]?.every((link) => link.from !== to))?.to
    const to = links.find((first) => links.every((link) => link.to !== first.from))?.to
    return from && to ? [{ from, output: 0, to, input: 0, type: 'main' }] : []
  })
  const links = [...parts.flatMap((part) => part.links), ...joints]
  return { name: 'Joined', nodes: parts.flatMap(({ nodes }) => nodes), connections: connectionsOf(links), settings: {} }
}
