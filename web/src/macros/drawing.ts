import { blocksOf, type Step } from '../../../src/macros/format.ts'
import { inOrder, type Placed } from '../../../src/macros/outline.ts'
import { type Drawing, sized } from '../graph/canvas.tsx'
import { cardSize, type LayOut, type Point, type Route, type Size } from '../graph/layout.ts'
import type { GraphEdge, GraphNode } from '../graph/parts.tsx'
import { lanesOf, type Opened, type Path, type Slot } from './document.ts'
import { lookOf } from './kinds.ts'

/** Where a block was drawn, and the middle of each of its steps. */
interface Area extends Point, Size {
  block: Path
  middles: number[]
}

/** A part whose size is known, to be drawn once its place is. */
interface Measured extends Size {
  draw(at: Point, parent?: { id: string } & Point): void
}

const pad = 12
const laneHead = 30

const shifted = (route: Route, by: Point): Route =>
  'lane' in route ? { lane: route.lane + by.x } : { via: route.via.map(({ x, y }) => ({ x: x + by.x, y: y + by.y })) }

/** A step reads another's result, or was told to wait for it, or merely comes next. */
function arrowsIn(block: Step[], { macro, needs }: Opened) {
  const arrows = block.flatMap((step) =>
    [...(needs.get(step) ?? [])].map(({ id }) => ({
      from: id,
      to: step.id,
      kind: step.depends_on?.includes(id) ? 'declared' : 'read',
    })),
  )
  const { order } = inOrder(block, needs)
  const turns = (macro.mode ?? 'sequential') === 'sequential' ? order.slice(1) : []
  const implied = turns.flatMap((step, at) => {
    const before = order[at] as Step
    return needs.get(step)?.has(before) ? [] : { from: before.id, to: step.id, kind: 'implied' }
  })
  return [...arrows, ...implied]
}

/** Lays a macro out from the inside: each block by itself, and each condition or loop as a frame round its blocks. */
export function drawMacro(opened: Opened, layOut: LayOut): Drawing & { areas: Area[] } {
  const [nodes, edges, areas]: [GraphNode[], GraphEdge[], Area[]] = [[], [], []]

  const place = (node: Omit<GraphNode, 'position'>, size: Size, at: Point, parent?: { id: string } & Point) => {
    const position = { x: at.x - (parent?.x ?? 0), y: at.y - (parent?.y ?? 0) }
    nodes.push({ ...node, ...sized(size), position, parentId: parent?.id })
  }

  function measureStep(step: Step): Measured {
    const { id } = step
    const { path } = opened.outline.get(id) as Placed
    const blocks = blocksOf(step)
    const lanes = lanesOf(step).map((lane, at) => {
      const content = measureBlock(blocks[at] ?? [], [...path, ...lane.path])
      const width = Math.max(content.width, at === 0 ? cardSize.width : 110) + 2 * pad
      return { ...lane, content, width, isEmpty: !blocks[at]?.length }
    })
    const depth = Math.max(...lanes.map(({ content }) => content.height), 36) + laneHead + pad + 4
    const width = lanes.reduce((sum, lane) => sum + lane.width + pad, pad)
    const size = lanes.length > 0 ? { width, height: cardSize.height + depth + pad } : cardSize
    return {
      ...size,
      draw(at, parent) {
        place({ id, type: lanes.length > 0 ? 'frame' : 'card', data: lookOf(step), ariaLabel: id }, size, at, parent)
        const corner = { x: at.x + pad, y: at.y + cardSize.height }
        for (const { path: inner, label, content, width, isEmpty } of lanes) {
          const data = { title: label, subtitle: isEmpty ? 'No steps' : '' }
          const inert = { draggable: false, selectable: false, focusable: false, connectable: false, deletable: false }
          place({ id: `${id}/${inner.join('/')}`, type: 'lane', data, ...inert }, { width, height: depth }, corner, {
            id,
            ...at,
          })
          const count = areas.length
          content.draw({ x: corner.x + (width - content.width) / 2, y: corner.y + laneHead }, { id, ...at })
          Object.assign(areas[count] as Area, corner, { width, height: depth })
          corner.x += width + pad
        }
      },
    }
  }

  function measureBlock(block: Step[], path: Path): Measured {
    const parts = new Map(block.map((step) => [step.id, measureStep(step)]))
    const arrows = arrowsIn(block, opened)
    const inTurn = (opened.macro.mode ?? 'sequential') === 'sequential'
    const { places, routes, ...size } = layOut(parts, arrows, inTurn ? 1 : undefined)
    return {
      ...size,
      draw(at, parent) {
        areas.push({
          ...at,
          ...size,
          block: path,
          middles: [...places.values()].map(({ y, height }) => at.y + y + height / 2),
        })
        for (const [id, { x, y }] of places) parts.get(id)?.draw({ x: at.x + x, y: at.y + y }, parent)
        arrows.forEach(({ from: source, to: target, kind }, index) => {
          const data = shifted(routes[index] as Route, at)
          edges.push({
            id: `${source} ${target}`,
            type: 'arrow',
            source,
            target,
            data,
            className: kind,
            deletable: kind === 'declared',
          })
        })
      },
    }
  }

  const { draw, ...size } = measureBlock(opened.macro.steps, ['steps'])
  draw({ x: 0, y: 0 })
  return { nodes, edges, areas, ...size }
}

/** In the innermost block at this point, after the last step above it. `moved` cannot hold itself. */
export function slotAt(areas: Area[], { x, y }: Point, moved?: Path): Slot {
  const holds = (area: Area) => x >= area.x && x <= area.x + area.width && y >= area.y && y <= area.y + area.height
  const isOwn = ({ block }: Area) => moved?.every((key, depth) => key === block[depth])
  const { block, middles } = areas.findLast((area) => holds(area) && !isOwn(area)) ?? (areas[0] as Area)
  return { block, index: middles.findLastIndex((middle) => middle < y) + 1 }
}
