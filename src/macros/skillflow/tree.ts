import { FlowjigError } from '../../core/errors.ts'
import { freeName } from '../names.ts'
import { childrenOf, type Node, type Skill } from './skill.ts'

/** A node in its place. One that several branches name has a place in each. */
export interface Branching {
  id: string
  node: Node
  parents: Branching[]
  siblings: Branching[]
  blocks: Branching[][]
}

/** SkillFlow lists every node at one level, and branches and loops name theirs. Here those stand inside. */
export function nest({ graph: { nodes } }: Skill): { top: Branching[]; all: Branching[] } {
  const inner = new Set(nodes.flatMap(childrenOf).flat())
  const taken: Record<string, true> = {}
  const all: Branching[] = []
  const place = (ids: string[], parents: Branching[]): Branching[] => {
    const siblings: Branching[] = []
    for (const id of ids) {
      const node = nodes.find((each) => each.id === id)
      if (!node)
        throw new FlowjigError('invalid', `${parents.at(-1)?.node.id} names the node ${id}, which is not there.`)
      if (parents.some((parent) => parent.node === node) || all.length > 2000) {
        throw new FlowjigError('invalid', `The node ${id} stands inside itself, or in too many places.`)
      }
      const placed: Branching = { id: freeName(id, taken), node, parents, siblings, blocks: [] }
      taken[placed.id] = true
      siblings.push(placed)
      all.push(placed)
      placed.blocks = childrenOf(node).map((block) => place(block, [...parents, placed]))
    }
    return siblings
  }
  const top = place(
    nodes.flatMap(({ id }) => (inner.has(id) ? [] : id)),
    [],
  )
  const lost = nodes.find((node) => !all.some((placed) => placed.node === node))
  if (lost) throw new FlowjigError('invalid', `The node ${lost.id} stands inside itself, or shares its id.`)
  return { top, all }
}

/** The sibling of `from`, or of one of its parents, that is or holds `target`. None across two branches. */
export function besides(target: Branching, from: Branching | undefined): Branching | undefined {
  const [chain, targets] = [from ? [...from.parents, from] : [], [...target.parents, target]]
  const fork = targets.findIndex((each, depth) => each !== chain[depth])
  return !from || chain[fork]?.siblings === targets[fork]?.siblings ? targets[fork] : undefined
}
