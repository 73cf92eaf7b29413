import { ListTree } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { Output } from '../api/client.ts'
import { steady, useRead } from '../api/hooks.ts'
import type { Look } from '../graph/parts.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { toneOf } from '../ui/status.tsx'
import type { Opened } from './document.ts'
import { MacroGraph } from './graph.tsx'
import { pageSize, Trace } from './trace.tsx'

type Steps = Output<'run_trace'>['steps']

/** A step in a loop shows how its latest turn ended, and how many ended so. */
function outcomesOf(steps: Steps): Map<string, Look['outcome']> {
  const turns = new Map<string, number>()
  return new Map(
    steps.map(({ step, status }) => {
      const times = (turns.get(step + status) ?? 0) + 1
      turns.set(step + status, times)
      return [step, { tone: toneOf(status), text: `${status.replace('_', ' ')}${times > 1 ? ` ×${times}` : ''}` }]
    }),
  )
}

/** A run on its macro's graph, beside its trace. */
export function RunView({ runId, opened }: { runId: string; opened?: Opened }) {
  const [offset, setOffset] = useState(0)
  const [key, setKey] = useState<string>()
  const trace = useRead('run_trace', runId ? { id: runId, offset, limit: pageSize } : undefined, {
    ...steady,
    // The end of a call is pushed, and its start is not.
    refetchInterval: ({ state }) => state.data?.run.status === 'running' && 500,
  })
  const steps = trace.data?.steps
  const outcomes = useMemo(() => steps && outcomesOf(steps), [steps])
  const select = (id: string | undefined) => setKey(steps?.findLast(({ step }) => step === id)?.key)
  return (
    <div className="run-view">
      {opened ? (
        <MacroGraph
          opened={opened}
          outcomes={outcomes}
          selected={steps?.find((step) => step.key === key)?.step}
          onSelect={select}
        />
      ) : (
        <div className="canvas blank">This version of the macro is not saved, so it has no graph.</div>
      )}
      <section className="pane stack" aria-label="Trace">
        {runId ? (
          <Loaded query={trace}>
            {(read) => <Trace {...read} chosen={key} onChoose={setKey} onPage={setOffset} />}
          </Loaded>
        ) : (
          <Empty icon={ListTree} title="No run yet">
            Start a dry run to follow each step here, with its arguments and result.
          </Empty>
        )}
      </section>
    </div>
  )
}
