import { randomUUID } from 'node:crypto'
import { column, row } from '../draft/layout.ts'
import { isNote } from '../draft/notes.ts'
import { type Link, linksOf, type Workflow, type WorkflowNode } from '../workflow.ts'

type Position = [number, number]

/** Where nodes stand, by the cells of a grid. */
class Canvas {
  readonly #taken = new Map<string, Position[]>()
  /** Where the search from each spot last ended, so that many nodes beside one do not each pass all the others. */
  readonly #reached = new Map<string, number>()
  /** Under all of them, at the left. */
  below?: Position

  add([x, y]: Position): void {
    const cell = this.#taken.get(cellOf(x, y)) ?? []
    cell.push([x, y])
    this.#taken.set(cellOf(x, y), cell)
    this.below = [Math.min(x, this.below?.[0] ?? x), Math.max(y + row, this.below?.[1] ?? y + row)]
  }

  /** The first free spot at or under this one. */
  freeFrom([x, top]: Position): Position {
    let y = this.#reached.get(`${x} ${top}`) ?? top
    // Far enough out, a row's height is lost in rounding.
    for (let near = this.#around(x, y); near.length > 0 && Math.abs(y) < 2 ** 50; near = this.#around(x, y)) {
      y = Math.min(...near) + row
    }
    this.#reached.set(`${x} ${top}`, y)
    return [x, y]
  }

  #around(x: number, y: number): number[] {
    return [-1, 0, 1]
      .flatMap((dx) => [-1, 0, 1].flatMap((dy) => this.#taken.get(cellOf(x + dx * column, y + dy * row)) ?? []))
      .filter((at) => Math.abs(at[0] - x) < column * 0.7 && Math.abs(at[1] - y) < row * 0.7)
      .map((at) => at[1])
  }
}

const cellOf = (x: number, y: number) => `${Math.floor(x / column)} ${Math.floor(y / row)}`

/** Stands each new node beside one that it is linked to, and moves no other. */
export function place({ nodes, connections }: Workflow): WorkflowNode[] {
  const placed = new Map<string, WorkflowNode>()
  // A note keeps clear of everything, and a node only of other nodes.
  const [all, solid] = [new Canvas(), new Canvas()]
  const put = (node: WorkflowNode) => {
    placed.set(node.name, node)
    for (const canvas of isNote(node) ? [all] : [all, solid]) canvas.add(node.position)
  }
  for (const node of nodes) if (node.id) put(node)
  const links = new Map(nodes.map(({ name }) => [name, [] as Link[]]))
  for (const link of linksOf(connections)) for (const end of [link.from, link.to]) links.get(end)?.push(link)
  const beside = (name: string, dx: number, dy: number): Position[] => {
    const [x, y] = placed.get(name)?.position ?? []
    return x === undefined || y === undefined ? [] : [[x + dx, y + dy]]
  }
  // The compiler's layout has put a draft's nodes in the order of the flow.
  const fresh = nodes
    .filter(({ id }) => !id)
    .sort((a, b) => a.position[0] - b.position[0] || a.position[1] - b.position[1])
  for (const node of fresh) {
    const own = links.get(node.name) ?? []
    const after = own.flatMap(({ from, to, type }) =>
      to === node.name && type === 'main' ? beside(from, column, 0) : [],
    )
    const before = own.flatMap(({ from, to, type }) =>
      from !== node.name ? [] : type === 'main' ? beside(to, -column, 0) : beside(to, 0, row),
    )
    const canvas = isNote(node) ? all : solid
    put({ ...node, id: randomUUID(), position: canvas.freeFrom(after[0] ?? before[0] ?? canvas.below ?? [0, 0]) })
  }
  return nodes.map((node) => placed.get(node.name) ?? node)
}
