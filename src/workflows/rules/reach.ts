/** Tarjan's algorithm, with a stack of its own so that a long chain cannot overflow the call stack. */
function componentsOf(next: number[][]): number[][] {
  const seenAt = next.map(() => 0)
  const lowest = next.map(() => 0)
  const open: number[] = []
  const groups: number[][] = []
  let clock = 0
  const enter = (vertex: number) => {
    seenAt[vertex] = lowest[vertex] = ++clock
    return { vertex, edge: 0, depth: open.push(vertex) - 1 }
  }
  for (let root = 0; root < next.length; root++) {
    const walk = seenAt[root] ? [] : [enter(root)]
    for (let step = walk.at(-1); step; step = walk.at(-1)) {
      const { vertex } = step
      const target = next[vertex]?.[step.edge]
      if (target === undefined) {
        walk.pop()
        if (lowest[vertex] !== seenAt[vertex]) continue
        const group = open.splice(step.depth)
        for (const member of group) lowest[member] = Infinity
        groups.push(group)
      } else if (!seenAt[target]) walk.push(enter(target))
      else {
        lowest[vertex] = Math.min(lowest[vertex] ?? 0, lowest[target] ?? 0)
        step.edge++
      }
    }
  }
  return groups
}

/**
 * Whether one or more edges lead from one vertex of a directed graph to another. It keeps a row of bits for each
 * strongly connected component: 2,000 vertices take half a megabyte, and each question a single look-up.
 */
export function reachOf(next: number[][]): (from: number, to: number) => boolean {
  const groups = componentsOf(next)
  const components = next.map(() => 0)
  const width = Math.ceil(groups.length / 32)
  const bits = new Uint32Array(groups.length * width)
  const word = (row: number, column: number) => bits[row * width + column] ?? 0
  const include = (row: number, other: number) => {
    for (let column = 0; column <= other >> 5; column++) {
      bits[row * width + column] = word(row, column) | word(other, column) | (column === other >> 5 ? 1 << other : 0)
    }
  }
  groups.forEach((group, row) => {
    for (const vertex of group) components[vertex] = row
    for (const vertex of group) for (const target of next[vertex] ?? []) include(row, components[target] ?? 0)
  })
  return (from, to) => {
    const other = components[to] ?? 0
    return (word(components[from] ?? 0, other >> 5) & (1 << other)) !== 0
  }
}
