import { type ReactNode, useMemo, useState } from 'react'
import type { Step } from '../../../src/macros/format.ts'
import { inOrder, type Placed } from '../../../src/macros/outline.ts'
import { Canvas, type Editing as Gestures } from '../graph/canvas.tsx'
import { layOutAgain } from '../graph/layout.ts'
import type { Look } from '../graph/parts.tsx'
import { byNode, type Finding } from '../ui/findings.tsx'
import { link, move, type Opened, remove } from './document.ts'
import { drawMacro, slotAt } from './drawing.ts'
import type { Editing } from './editing.ts'

/** The type of what is dragged from the palette. */
export const stepType = 'application/x-flowjig-step'

/** Steps of one block can wait for each other, as long as that makes no circle. */
export function mayLink({ outline, needs }: Opened, from: string, to: string): boolean {
  const [first, second] = [outline.get(from), outline.get(to)]
  if (!first || !second || first.block !== second.block) return false
  return !inOrder([first.step], needs).order.includes(second.step)
}

function gesturesOf({ opened, apply, add, select }: Editing, { areas }: ReturnType<typeof drawMacro>): Gestures {
  const placed = (id: string) => opened.outline.get(id) as Placed
  return {
    onDrop(data, at) {
      if (data.types.includes(stepType)) add(JSON.parse(data.getData(stepType)) as Step, slotAt(areas, at))
    },
    onMove: (id, to) => apply(move(placed(id), slotAt(areas, to, placed(id).path))),
    isValidConnection: ({ source, target }) => mayLink(opened, source, target),
    onConnect: ({ source, target }) => apply(link(placed(target), source, true)),
    // The text is changed, and the graph follows it.
    async onBeforeDelete({ nodes, edges }) {
      const [node, edge] = [nodes.find(({ selected }) => selected), edges[0]]
      if (node) apply(remove(opened, placed(node.id)))
      else if (edge) apply(link(placed(edge.target), edge.source, false))
      select(undefined)
      return false
    },
  }
}

interface GraphProps {
  opened: Opened
  findings?: Finding[]
  /** By step, in a run. */
  outcomes?: Map<string, Look['outcome']>
  selected?: string
  onSelect(id: string | undefined): void
  editing?: Editing
  children?: ReactNode
}

export function MacroGraph({ opened, findings, outcomes, editing, ...rest }: GraphProps) {
  const [layOut] = useState(layOutAgain)
  const plain = useMemo(() => drawMacro(opened, layOut), [opened, layOut])
  const drawing = useMemo(() => {
    const found = byNode(findings ?? [])
    const nodes = plain.nodes.map((node) => {
      const ran = outcomes && { outcome: outcomes.get(node.id), faded: !outcomes.has(node.id) }
      return { ...node, data: { ...node.data, findings: found.get(node.id), ...ran } }
    })
    return { ...plain, nodes }
  }, [plain, findings, outcomes])
  return (
    <Canvas label="Graph of the macro" drawing={drawing} editing={editing && gesturesOf(editing, plain)} {...rest} />
  )
}
