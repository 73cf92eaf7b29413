import { BaseEdge, type Edge, type EdgeProps, Handle, type Node, type NodeProps, Position } from '@xyflow/react'
import type { LucideIcon } from 'lucide-react'
import { memo } from 'react'
import { type Finding, worstOf } from '../ui/findings.tsx'
import type { Tone } from '../ui/status.tsx'
import { cardSize, type Point, type Route } from './layout.ts'

export type Look = {
  title: string
  subtitle: string
  icon?: LucideIcon
  /** Gives the icon its colour. */
  hue?: 'call' | 'logic' | 'start' | 'data'
  findings?: Finding[]
  /** What became of it in a run. */
  outcome?: { tone: Tone; text: string }
  faded?: boolean
}

export type GraphNode = Node<Look, 'card' | 'frame' | 'lane'>
export type GraphEdge = Edge<Route, 'arrow'>

const Face = ({ title, subtitle, icon: Icon, hue, findings = [], outcome }: Look) => (
  <div className="face">
    <span className={`node-icon ${hue}`}>{Icon && <Icon />}</span>
    <span className="node-text">
      <strong title={title}>{title}</strong>
      <small title={subtitle}>{subtitle}</small>
    </span>
    {findings.length > 0 && (
      <span className={`node-count ${worstOf(findings)}`} title={findings.map(({ message }) => message).join('\n')}>
        {findings.length}
      </span>
    )}
    {outcome && <span className={`node-outcome badge ${outcome.tone}`}>{outcome.text}</span>}
  </div>
)

/** A frame is a card that holds lanes, and a lane holds cards. */
const Box = memo(({ data, type, isConnectable }: NodeProps<GraphNode>) => {
  const tone = data.outcome?.tone ?? (data.findings?.length ? worstOf(data.findings) : '')
  return (
    <div className={`node node-${type} ${tone} ${data.faded ? 'faded' : ''}`}>
      <Handle type="target" position={Position.Top} isConnectable={isConnectable} />
      <Face {...data} />
      <Handle type="source" position={Position.Bottom} isConnectable={isConnectable} />
    </div>
  )
})

const Lane = memo(({ data }: NodeProps<GraphNode>) => (
  <div className="lane">
    <small title={data.title}>{data.title}</small>
    {data.subtitle && <span>{data.subtitle}</span>}
  </div>
))

function curve(from: Point, to: Point): string {
  const middle = (from.y + to.y) / 2
  return `C${from.x},${middle} ${to.x},${middle} ${to.x},${to.y}`
}

function downThrough(start: Point, via: Point[], end: Point): [path: string, label: Point] {
  const half = cardSize.height / 2
  const stops = [start, ...via.flatMap(({ x, y }) => [y - half, y + half].map((each) => ({ x, y: each }))), end]
  const next = stops[1] as Point
  const curves = stops.slice(1).map((stop, index) => curve(stops[index] as Point, stop))
  return [`M${start.x},${start.y}${curves.join('')}`, { x: (start.x + next.x) / 2, y: (start.y + next.y) / 2 }]
}

function roundTheSide(start: Point, lane: number, end: Point): [path: string, label: Point] {
  const [out, back, bend] = [start.y + 12, end.y - 18, 8]
  const turn = Math.sign(back - out) * bend
  const path = [
    `M${start.x},${start.y}V${out - bend}q0,${bend} ${bend},${bend}H${lane - bend}q${bend},0 ${bend},${turn}`,
    `V${back - turn}q0,${turn} ${-bend},${turn}H${end.x + bend}q${-bend},0 ${-bend},${bend}V${end.y}`,
  ]
  return [path.join(''), { x: start.x + 56, y: out }]
}

const Arrow = memo(({ sourceX, sourceY, targetX, targetY, data, label, markerEnd }: EdgeProps<GraphEdge>) => {
  const [start, end, route] = [{ x: sourceX, y: sourceY }, { x: targetX, y: targetY }, data as Route]
  const [path, { x, y }] = 'lane' in route ? roundTheSide(start, route.lane, end) : downThrough(start, route.via, end)
  return <BaseEdge path={path} label={label} labelX={x} labelY={y} labelBgPadding={[5, 2]} markerEnd={markerEnd} />
})

export const nodeTypes = { card: Box, frame: Box, lane: Lane }
export const edgeTypes = { arrow: Arrow }
