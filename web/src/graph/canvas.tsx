import '@xyflow/react/base.css'
import './graph.css'
import {
  Background,
  Controls,
  MarkerType,
  MiniMap,
  ReactFlow,
  type ReactFlowProps,
  ReactFlowProvider,
  useReactFlow,
} from '@xyflow/react'
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import { useSize } from '../ui/hooks.ts'
import type { Point, Size } from './layout.ts'
import { edgeTypes, type GraphEdge, type GraphNode, nodeTypes } from './parts.tsx'

export interface Drawing extends Size {
  nodes: GraphNode[]
  edges: GraphEdge[]
}

type FlowProps = ReactFlowProps<GraphNode, GraphEdge>

export interface Editing extends Pick<FlowProps, 'onConnect' | 'isValidConnection' | 'onBeforeDelete'> {
  /** Something from outside was dropped at this point. */
  onDrop(data: DataTransfer, at: Point): void
  onMove(id: string, to: Point): void
}

interface CanvasProps {
  label: string
  drawing: Drawing
  selected?: string
  onSelect?(id: string | undefined): void
  editing?: Editing
  /** It stands in a page that scrolls, so the wheel is left to that. */
  inPage?: boolean
  children?: ReactNode
}

const margin = 32
const leastReadableZoom = 0.7
const leastDetailedZoom = 0.2
const manyNodes = 30
const edgeOptions = {
  markerEnd: { type: MarkerType.ArrowClosed, width: 22, height: 22, markerUnits: 'userSpaceOnUse' },
}

/** All of the drawing where that can be read, and otherwise its start. */
function framing({ width, height, nodes }: Drawing, pane: Size) {
  const fit = Math.min((pane.width - 2 * margin) / width, (pane.height - 2 * margin) / height)
  const zoom = Math.min(1, Math.max(fit, leastReadableZoom))
  const [first] = nodes.filter(({ parentId }) => !parentId).sort((a, b) => a.position.y - b.position.y)
  const middle = width * zoom > pane.width && first ? first.position.x + (first.width ?? 0) / 2 : width / 2
  return { zoom, x: pane.width / 2 - middle * zoom, y: Math.max(margin, (pane.height - height * zoom) / 2) }
}

function Flow({ label, drawing, selected, onSelect = () => {}, editing, inPage, children }: CanvasProps) {
  const flow = useReactFlow<GraphNode, GraphEdge>()
  const pane = useRef<HTMLElement>(null)
  const size = useSize(pane)
  const steered = useRef(false)
  const [dragged, setDragged] = useState<{ id: string; position: Point }>()
  const [far, setFar] = useState(false)
  const [chosenEdge, setChosenEdge] = useState<string>()

  const reveal = useEffectEvent(() => {
    const corner = flow.getInternalNode(selected ?? '')?.internals.positionAbsolute
    if (!corner || size.width === 0) return
    const { x, y, zoom } = flow.getViewport()
    const [left, top] = [(corner.x + 100) * zoom + x, (corner.y + 30) * zoom + y]
    if (left < 0 || top < 0 || left > size.width || top > size.height) {
      flow.setCenter(corner.x + 100, corner.y + 30, { zoom })
    }
  })
  const frame = useEffectEvent(() => steered.current || flow.setViewport(framing(drawing, size)))
  useEffect(() => void frame(), [drawing.width, drawing.height, size])
  useEffect(() => reveal(), [selected, drawing.width, drawing.height, size])

  // A node that is left as it is keeps its identity, so React Flow does not draw it again.
  const nodes = useMemo(
    () =>
      drawing.nodes.map((node) => {
        if (node.id === dragged?.id) return { ...node, ...dragged, selected: true, dragging: true, zIndex: 1000 }
        return node.id === selected ? { ...node, selected: true } : node
      }),
    [drawing, selected, dragged],
  )
  const edges = useMemo(
    () => drawing.edges.map((edge) => (edge.id === chosenEdge ? { ...edge, selected: true } : edge)),
    [drawing, chosenEdge],
  )

  const pointOf = ({ clientX: x, clientY: y }: { clientX: number; clientY: number }) =>
    flow.screenToFlowPosition({ x, y })

  return (
    <section ref={pane} className={`canvas ${editing ? 'editing' : ''} ${far ? 'far' : ''}`} aria-label={label}>
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        defaultEdgeOptions={edgeOptions}
        defaultMarkerColor="var(--arrow)"
        minZoom={0.01}
        maxZoom={1.6}
        panOnScroll={!inPage}
        zoomOnScroll={false}
        preventScrolling={!inPage}
        connectionRadius={40}
        nodeDragThreshold={4}
        onlyRenderVisibleElements={nodes.length > manyNodes && !far}
        elevateNodesOnSelect={false}
        nodesDraggable={!!editing}
        nodesConnectable={!!editing}
        edgesFocusable={false}
        multiSelectionKeyCode={null}
        selectionKeyCode={null}
        deleteKeyCode={editing ? ['Delete', 'Backspace'] : null}
        onConnect={editing?.onConnect}
        isValidConnection={editing?.isValidConnection}
        onBeforeDelete={editing?.onBeforeDelete}
        onMove={(_, { zoom }) => setFar(zoom < leastDetailedZoom)}
        onMoveStart={(byHand) => {
          if (byHand) steered.current = true
        }}
        onNodesChange={(changes) => {
          for (const change of changes) {
            if (change.type === 'select' && change.selected) {
              onSelect(change.id)
              setChosenEdge(undefined)
            }
            if (change.type === 'position' && change.dragging && change.position) {
              setDragged({ id: change.id, position: change.position })
            }
          }
        }}
        onNodeDragStop={(event, { id }) => {
          setDragged(undefined)
          editing?.onMove(id, pointOf('changedTouches' in event ? (event.changedTouches[0] as Touch) : event))
        }}
        onEdgeClick={(_, { id, deletable }) => {
          if (!editing || !deletable) return
          setChosenEdge(id)
          onSelect(undefined)
        }}
        onPaneClick={() => {
          onSelect(undefined)
          setChosenEdge(undefined)
        }}
        onDragOver={(event) => editing && event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault()
          editing?.onDrop(event.dataTransfer, pointOf(event))
        }}
      >
        {!far && <Background gap={20} size={1.2} />}
        <Controls showInteractive={false} fitViewOptions={{ maxZoom: 1 }} />
        {nodes.length > manyNodes && <MiniMap pannable zoomable ariaLabel="Map of the whole graph" />}
      </ReactFlow>
      {children}
    </section>
  )
}

export const Canvas = (props: CanvasProps) => (
  <ReactFlowProvider>
    <Flow {...props} />
  </ReactFlowProvider>
)

/** React Flow shows a node at once when it is told its size. */
export const sized = ({ width, height }: Size) => ({ width, height, measured: { width, height } })
