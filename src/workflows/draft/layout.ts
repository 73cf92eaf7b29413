import type { Link, WorkflowNode } from '../workflow.ts'
import { isNote, usualNote } from './notes.ts'

const grid = 32
export const column = 224
export const row = 192
/** The sub-nodes of an AI node are small and round, and stand closer together. */
const subColumn = 160

interface Box {
  node: WorkflowNode
  /** In the order written, which is the order in which they must run. */
  next: Box[]
  subs: Box[]
  /** The boxes that must stand lower than this one. */
  below: Box[]
  fed: boolean
  /** The node that uses this sub-node. */
  parent?: Box
  x: number
  y: number
  width: number
  height: number
}

/** Depth first with a stack of its own, as a chain may be thousands of nodes long. A loop is cut where it closes. */
function inOrder(roots: Box[], after: (box: Box) => Box[]): { entered: Box[]; sorted: Box[] } {
  const entered = new Set<Box>()
  const finished: Box[] = []
  const steps = roots.toReversed().map((box) => ({ box, leaving: false }))
  for (let step = steps.pop(); step; step = steps.pop()) {
    if (step.leaving) finished.push(step.box)
    else if (!entered.has(step.box)) {
      entered.add(step.box)
      steps.push({ box: step.box, leaving: true })
      for (const box of after(step.box).toReversed()) steps.push({ box, leaving: false })
    }
  }
  return { entered: [...entered], sorted: finished.reverse() }
}

function topOf(box: Box): Box {
  let top = box
  while (top.parent) top = top.parent
  return top
}

function boxesOf(nodes: WorkflowNode[], links: Link[]): Box[] {
  const blank = { fed: false, x: 0, y: 0, width: column, height: row }
  const boxes = nodes.map((node): Box => ({ node, next: [], subs: [], below: [], ...blank }))
  const named = new Map(boxes.map((box) => [box.node.name, box]))
  const ends = (link: Link) => [named.get(link.from), named.get(link.to)] as const
  for (const [from, to] of links.filter(({ type }) => type === 'main').map(ends)) {
    if (!from || !to || from.next.includes(to)) continue
    // A link that closes a loop takes part too: n8n sorts all of a node's targets alike.
    from.next.at(-1)?.below.push(to)
    from.next.push(to)
    to.fed = true
  }
  for (const [from, to] of links.filter(({ type }) => type !== 'main').map(ends)) {
    if (!from || !to || from.parent || from.fed || from.next.length > 0 || topOf(to) === from) continue
    to.subs.push(from)
    from.parent = to
  }
  return boxes
}

/**
 * Lays nodes out left to right, with branches one under another and sub-nodes under the node that uses them.
 * n8n runs a node's branches from the top down, so they stand in the order of their links.
 */
export function layOut(nodes: WorkflowNode[], links: Link[]): void {
  const boxes = boxesOf(
    nodes.filter((node) => !isNote(node)),
    links,
  )
  const main = boxes.filter(({ parent }) => !parent)
  const families = inOrder(main, ({ subs }) => subs).sorted
  for (const box of families.toReversed()) {
    const width = box.subs.reduce((sum, sub) => sum + sub.width, 0)
    box.width = Math.max(width, box.parent ? subColumn : box.subs.length > 0 ? 2 * subColumn : column)
    box.height = box.subs.reduce((height, sub) => Math.max(height, row + sub.height), row)
  }

  const { entered, sorted } = inOrder([...main.filter(({ fed }) => !fed), ...main], ({ next }) => next)
  const rank = new Map(sorted.map((box, index) => [box, index]))
  const onward = (box: Box) => box.next.filter((next) => (rank.get(next) ?? 0) > (rank.get(box) ?? 0))
  for (const box of sorted) for (const next of onward(box)) next.x = Math.max(next.x, box.x + box.width)

  stack(entered, onward)

  for (const box of families) {
    box.node.position = [box.x, box.y]
    let x = box.x
    for (const sub of box.subs) {
      Object.assign(sub, { x, y: box.y + row })
      x += sub.width
    }
  }

  let x = 0
  for (const note of nodes.filter(isNote)) {
    note.position = [x, -64 - (Number(note.parameters.height) || usualNote.height)]
    x += (Number(note.parameters.width) || usualNote.width) + grid
  }
}

/** Gives each box its height. A chain keeps to one row, and each further branch takes the first row that is free. */
function stack(boxes: Box[], onward: (box: Box) => Box[]): void {
  const above = new Map(boxes.map((box) => [box, [] as Box[]]))
  for (const box of boxes) for (const lower of box.below) above.get(lower)?.push(box)
  const order = inOrder(boxes, (box) => above.get(box) ?? []).sorted.reverse()
  const chains: Box[][] = []
  order.forEach((box, index) => {
    const previous = order[index - 1]
    if (previous && onward(previous).includes(box) && !above.get(box)?.length) chains.at(-1)?.push(box)
    else chains.push([box])
  })

  const floor = new Map<number, number>()
  const cells = ({ x, width }: Box) => Array.from({ length: width / grid }, (_, cell) => x / grid + cell)
  const placed = new Set<Box>()
  for (const chain of chains) {
    const free = chain.flatMap(cells).reduce((y, cell) => Math.max(y, floor.get(cell) ?? 0), 0)
    const y = chain.reduce((least, box) => Math.max(least, box.y), free)
    for (const box of chain) {
      placed.add(box)
      box.y = y
      for (const cell of cells(box)) floor.set(cell, y + box.height)
      for (const next of onward(box)) if (!placed.has(next)) next.y = Math.max(next.y, y)
      for (const lower of box.below) if (!placed.has(lower)) lower.y = Math.max(lower.y, y + row)
    }
  }
}
