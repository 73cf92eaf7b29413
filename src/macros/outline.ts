import { blocksOf, conditionsOf, isLoop, type Macro, type Step } from './format.ts'
import { perObject } from './memo.ts'
import { type Expression, expressionsIn, readCondition } from './values/syntax.ts'

/** A step, and what encloses it from the outside in. */
export interface Placed {
  step: Step
  block: Step[]
  parents: Step[]
  /** Where it stands in the file. */
  path: (string | number)[]
}

const blockPath = (step: Step, index: number) => {
  if (index < (step.switch?.length ?? 0)) return ['switch', index, 'steps']
  return [index === 0 && !step.switch ? 'steps' : 'else']
}

export function placeSteps(block: Step[], parents: Step[] = [], blockAt: Placed['path'] = ['steps']): Placed[] {
  return block.flatMap((step, index) => {
    const path = [...blockAt, index]
    const inner = blocksOf(step).map((each, at) =>
      placeSteps(each, [...parents, step], [...path, ...blockPath(step, at)]),
    )
    return [{ step, block, parents, path }, ...inner.flat()]
  })
}

export type Outline = Map<string, Placed>

export const outlineOf = perObject(
  (macro: Macro): Outline => new Map(placeSteps(macro.steps).map((each) => [each.step.id, each])),
)

export const loopsAround = ({ parents }: Placed): Step[] => parents.filter(isLoop)

/** What a step works out before it starts, and what a loop works out in each iteration. */
export const expressionsOf = perObject((step: Step): { before: Expression[]; each: Expression[] } => {
  const conditions = conditionsOf(step).map(readCondition)
  const before = expressionsIn([step.args, step.value, step.for, step.range])
  const each = expressionsIn(step.collect)
  return 'while' in step ? { before, each: [...conditions, ...each] } : { before: [...conditions, ...before], each }
})

const stepsRead = (expressions: Expression[]): string[] =>
  expressions.flatMap(({ reads }) => reads.flatMap(([root, id]) => (root === 'steps' && id ? [String(id)] : [])))

/** Each step's siblings that must end first. What a nested step needs from outside, its container needs. */
export function needsOf(outline: Outline): Map<Step, Set<Step>> {
  const needs = new Map([...outline.values()].map(({ step }) => [step, new Set<Step>()]))
  for (const { step, parents } of outline.values()) {
    const { before, each } = expressionsOf(step)
    for (const id of [...(step.depends_on ?? []), ...stepsRead([...before, ...each])]) {
      const target = outline.get(id)
      if (!target) continue
      const [from, to] = [
        [...parents, step],
        [...target.parents, target.step],
      ]
      const fork = from.findIndex((one, depth) => one !== to[depth])
      const [reader, read] = [from[fork], to[fork]]
      if (reader && read && outline.get(reader.id)?.block === outline.get(read.id)?.block) needs.get(reader)?.add(read)
    }
  }
  return needs
}

/** A block in an order that its needs allow and that is otherwise as written, or a cycle that stands in the way. */
export function inOrder(block: Step[], needs: Map<Step, Set<Step>>): { order: Step[]; cycle?: Step[] } {
  const done = new Set<Step>()
  const trail: Step[] = []
  const visit = (step: Step): Step[] | undefined => {
    if (done.has(step)) return undefined
    if (trail.includes(step)) return [...trail.slice(trail.indexOf(step)), step]
    trail.push(step)
    const cycle = firstCycle(needs.get(step) ?? [])
    trail.pop()
    done.add(step)
    return cycle
  }
  const firstCycle = (steps: Iterable<Step>) => {
    for (const step of steps) {
      const cycle = visit(step)
      if (cycle) return cycle
    }
  }
  const cycle = firstCycle(block)
  return { order: [...done], cycle }
}
