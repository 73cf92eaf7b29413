import { layout as dagre, Graph } from '@dagrejs/dagre'

export interface Point {
  x: number
  y: number
}

export interface Size {
  width: number
  height: number
}

export interface Arrow {
  from: string
  to: string
}

/** An arrow goes down through `via`, or round the side of the nodes at `lane`. */
export type Route = { via: Point[] } | { lane: number }

export const cardSize = { width: 232, height: 56 }

/** How far each node is from a start, along the longest way. An arrow that closes a loop does not count. */
function depthsOf(ids: string[], arrows: Arrow[]): Map<string, number> {
  const targets = new Map(ids.map((id) => [id, [] as string[]]))
  for (const { from, to } of arrows) targets.get(from)?.push(to)
  const [seen, finished] = [new Set<string>(), [] as string[]]
  const visit = (id: string) => {
    if (seen.has(id)) return
    seen.add(id)
    targets.get(id)?.forEach(visit)
    finished.push(id)
  }
  const entered = new Set(arrows.map(({ to }) => to))
  for (const id of [...ids.filter((each) => !entered.has(each)), ...ids]) visit(id)
  const [depths, done] = [new Map(ids.map((id) => [id, 0])), new Set<string>()]
  for (const id of finished.reverse()) {
    done.add(id)
    const below = (depths.get(id) ?? 0) + 1
    for (const to of targets.get(id) ?? []) if (!done.has(to)) depths.set(to, Math.max(depths.get(to) ?? 0, below))
  }
  return depths
}

/**
 * Places boxes from the top down. Arrows that go back, or past more than `maxSpan` rows, go round the side: dagre makes
 * a node for each row that an arrow passes, which takes minutes on a large graph.
 */
export function layOut(boxes: Map<string, Size>, arrows: Arrow[], maxSpan = boxes.size > 60 ? 2 : 12) {
  const depths = depthsOf([...boxes.keys()], arrows)
  const spanOf = ({ from, to }: Arrow) => (depths.get(to) ?? 0) - (depths.get(from) ?? 0)
  const isShort = (arrow: Arrow) => spanOf(arrow) > 0 && spanOf(arrow) <= maxSpan
  const anchored = new Set(arrows.filter(isShort).flatMap(({ from, to }) => [from, to]))
  // Numbers stand for the names, which dagre uses as the keys of plain objects.
  const keys = new Map([...boxes.keys()].map((id, index) => [id, `n${index}`]))
  const keyOf = (id: string) => keys.get(id) as string

  const graph = new Graph().setGraph({ nodesep: 28, ranksep: 52, edgesep: 16 })
  for (const [id, { width, height }] of boxes) graph.setNode(keyOf(id), { width, height })
  const routed = new Set(arrows.filter((arrow) => isShort(arrow) || (spanOf(arrow) > 0 && !anchored.has(arrow.from))))
  // Dagre puts the arrow that it was given last on the left.
  for (const { from, to } of [...routed].reverse()) graph.setEdge(keyOf(from), keyOf(to), {})
  if (boxes.size > 0) dagre(graph)

  const places = new Map(
    [...boxes].map(([id, { width, height }]) => {
      const { x, y } = graph.node(keyOf(id))
      return [id, { x: x - width / 2, y: y - height / 2, width, height }]
    }),
  )
  const all = [...places.values()]
  const routes = arrows.map((arrow): Route => {
    if (routed.has(arrow)) {
      // Dagre gives a point in each gap between rows, and one beside each row that the arrow passes.
      const points: Point[] = graph.edge(keyOf(arrow.from), keyOf(arrow.to)).points
      return { via: points.slice(1, -1).filter((_, index) => index % 2 === 1) }
    }
    const ends = [arrow.from, arrow.to].map((id) => places.get(id)?.y ?? 0)
    const passed = all.filter(({ y, height }) => y + height > Math.min(...ends) && y <= Math.max(...ends))
    return {
      lane: Math.max(...passed.map(({ x, width }) => x + width)) + 10 + 5 * Math.min(Math.abs(spanOf(arrow)), 6),
    }
  })
  const reaches = routes.flatMap((route) => ('lane' in route ? route.lane : route.via.map(({ x }) => x)))
  return {
    places,
    routes,
    width: Math.max(0, ...all.map(({ x, width }) => x + width), ...reaches),
    height: Math.max(0, ...all.map(({ y, height }) => y + height)),
  }
}

export type LayOut = typeof layOut

const maxRemembered = 400

/** As `layOut`, but quick for a shape that it has seen. Most edits leave a graph's shape as it is. */
export function layOutAgain(): LayOut {
  const known = new Map<string, ReturnType<LayOut>>()
  return (boxes, arrows, maxSpan) => {
    const shape = JSON.stringify([[...boxes], arrows.map(({ from, to }) => [from, to]), maxSpan])
    if (known.size > maxRemembered) known.clear()
    if (!known.has(shape)) known.set(shape, layOut(boxes, arrows, maxSpan))
    return known.get(shape) as ReturnType<LayOut>
  }
}
