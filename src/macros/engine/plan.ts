import { blocksOf, isLoop, type Macro, type Step } from '../format.ts'
import { perObject } from '../memo.ts'
import { inOrder, needsOf, outlineOf } from '../outline.ts'

/** All that the interpreter knows of a step. It holds no argument, so it may stand in Temporal's history. */
export interface PlannedStep {
  id: string
  /** Its position among its siblings, by which `needs` names them. */
  at: number
  needs: number[]
  kind: 'call' | 'branch' | 'loop' | 'while' | 'macro'
  onError: 'fail_fast' | 'skip_dependents' | 'continue'
  retry?: { times: number; ms: number; factor: number }
  macro?: string
  blocks: Block[]
  lanes: number
  collects: boolean
}

/** Phases, one after another. The three modes differ only in how they deal steps into phases. */
export type Block = PlannedStep[][]

export type Plan = Record<string, { maxParallel: number; steps: Block }>

export function retryOf({ retry, on_error }: Step): PlannedStep['retry'] {
  if (!retry && on_error !== 'retry') return undefined
  return { times: retry?.max_retries ?? 3, ms: retry?.backoff_ms ?? 1000, factor: retry?.backoff_multiplier ?? 2 }
}

function kindOf(step: Step): PlannedStep['kind'] {
  if (isLoop(step)) return 'while' in step ? 'while' : 'loop'
  if (step.macro) return 'macro'
  return blocksOf(step).length > 0 ? 'branch' : 'call'
}

const planMacro = perObject((macro: Macro): Block => {
  const needs = needsOf(outlineOf(macro))
  const listed = new Map(macro.phases?.flatMap((ids, phase) => ids.map((id) => [id, phase])))

  const planBlock = (block: Step[]): Block => {
    const phaseOf = new Map<Step, number>()
    const phases: Block = []
    for (const [turn, step] of inOrder(block, needs).order.entries()) {
      const earlier = [...(needs.get(step) ?? [])]
      const phased = listed.get(step.id) ?? Math.max(0, ...earlier.map((need) => (phaseOf.get(need) ?? 0) + 1))
      const phase = { sequential: turn, phased, full_parallel: 0 }[macro.mode ?? 'sequential']
      phaseOf.set(step, phase)
      phases[phase] ??= []
      phases[phase].push({
        id: step.id,
        at: block.indexOf(step),
        needs: earlier.map((need) => block.indexOf(need)),
        kind: kindOf(step),
        onError: step.on_error === 'retry' ? 'fail_fast' : (step.on_error ?? 'fail_fast'),
        retry: retryOf(step),
        macro: step.macro,
        blocks: blocksOf(step).map(planBlock),
        lanes: step.parallel ?? 1,
        collects: 'collect' in step,
      })
    }
    return phases.filter(Boolean)
  }
  return planBlock(macro.steps)
})

export const planOf = (macros: Record<string, Macro>): Plan =>
  Object.fromEntries(
    Object.entries(macros).map(([id, macro]) => [
      id,
      { maxParallel: macro.max_parallel ?? 8, steps: planMacro(macro) },
    ]),
  )
