import { MousePointer2 } from 'lucide-react'
import { type Finding, Findings } from '../ui/findings.tsx'
import type { Editing } from './editing.ts'
import { MacroGraph } from './graph.tsx'
import { Mode } from './links.tsx'
import { About, Inputs, Outputs } from './macro-form.tsx'
import { Palette } from './palette.tsx'
import { StepForm } from './step-form.tsx'

/** The palette, the graph, and the form of the chosen step or of the macro. */
export function Workbench({ id, editing, findings }: { id: string; editing: Editing; findings: Finding[] }) {
  const { opened, selected, select, add } = editing
  const placed = opened.outline.get(selected)
  return (
    <div className="workbench">
      <Palette own={id} onAdd={add} />
      <MacroGraph opened={opened} findings={findings} selected={selected} onSelect={select} editing={editing}>
        {opened.outline.size === 0 ? (
          <p className="canvas-hint">
            <MousePointer2 />
            Drag a tool here, or click one, to make the first step.
          </p>
        ) : (
          <p className="legend">
            <span className="read">reads its result</span>
            <span className="declared">waits for it</span>
            <span className="implied">comes next</span>
          </p>
        )}
      </MacroGraph>
      <aside
        key={placed ? placed.path.join() : ''}
        className="inspector pane stack"
        aria-label={placed ? 'Step' : 'Macro'}
      >
        {placed ? (
          <StepForm editing={editing} placed={placed} findings={findings.filter(({ node }) => node === selected)} />
        ) : (
          <>
            <h2>Macro</h2>
            <About editing={editing} />
            <Mode editing={editing} />
            <Inputs editing={editing} />
            <Outputs editing={editing} />
            {findings.length > 0 && opened.outline.size > 0 && (
              <Findings findings={findings} onChoose={({ node }) => select(node)} />
            )}
          </>
        )}
      </aside>
    </div>
  )
}
