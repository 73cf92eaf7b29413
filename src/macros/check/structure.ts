import { compile } from 'json-p3'
import { messageOf } from '../../core/errors.ts'
import { inputParserOf, isLoop, type Macro, type Step } from '../format.ts'
import { expressionsOf, inOrder, loopsAround, needsOf, type Outline, type Placed, placeSteps } from '../outline.ts'
import type { Issue } from '../shapes.ts'
import { templateFor } from '../values/evaluate.ts'
import type { Jinja } from '../values/jinja.ts'
import {
  type Expression,
  expressionsIn,
  type Path,
  resultParts,
  unknownNamesIn,
  writeReference,
} from '../values/syntax.ts'

const maxSteps = 2000

export const issueAt = ({ step, path }: Placed, message: string, severity: Issue['severity'] = 'error'): Issue => ({
  severity,
  step: step.id,
  path,
  message,
})

/** Where a value is worked out: in which step, if any, and whether in each of its iterations. */
interface Viewpoint {
  placed?: Placed
  inside?: boolean
}

const loopsSeen = ({ placed, inside }: Viewpoint): Step[] =>
  placed ? [...loopsAround(placed), ...(inside ? [placed.step] : [])] : []

function faultOfTarget(id: string, outline: Outline, from: Viewpoint): string | undefined {
  const target = outline.get(id)
  if (!target) return `there is no step ${id}`
  const chain = from.placed ? [...from.placed.parents, from.placed.step] : []
  if (chain.includes(target.step)) return `${id} has not ended by then`
  const hidden = loopsAround(target).find((loop) => !loopsSeen(from).includes(loop))
  if (hidden) return `${id} is inside the loop ${hidden.id}, whose results are in @${hidden.id}.outputs`
  const own = from.placed?.step
  if (own && !from.inside && target.parents.includes(own)) return `${id} has not run by then`
  const targets = [...target.parents, target.step]
  const fork = chain.findIndex((step, depth) => step !== targets[depth])
  const blocks = [chain[fork], targets[fork]].map((step) => step && outline.get(step.id)?.block)
  return fork >= 0 && blocks[0] !== blocks[1] ? `${id} is in another branch` : undefined
}

function faultOfRead([root, name, part]: Path, macro: Macro, outline: Outline, from: Viewpoint): string | undefined {
  if (root === 'inputs') {
    const declared = Object.keys(macro.inputs ?? {})
    if (name === undefined || declared.includes(String(name))) return undefined
    return `there is no such input; the macro has ${declared.join(', ') || 'none'}`
  }
  if (root === 'loop') {
    const loops = loopsSeen(from)
    const names = ['item', 'index', 'previous', ...loops.flatMap((loop) => loop.as ?? [])]
    if (loops.length === 0) return 'it is in no loop'
    return names.includes(String(name)) ? undefined : `a loop has ${names.join(', ')}`
  }
  if (name === undefined) return 'name a step, as in steps.read.outputs'
  const fault = faultOfTarget(String(name), outline, from)
  return fault ?? (resultParts.includes(String(part)) ? undefined : `a result has ${resultParts.join(', ')}`)
}

function faultsOfSyntax(expression: Expression, jinja: Jinja): string[] {
  try {
    if (expression.form === 'query') compile(expression.jsonPath)
    if (!('source' in expression)) return []
    const template = expression.form === 'template' ? expression.source : templateFor(expression.source)
    jinja.check(template)
    return unknownNamesIn(template).map((name) => `"${name}" is unknown: a template reads inputs, steps and loop.`)
  } catch (error) {
    const text =
      'source' in expression
        ? expression.source
        : expression.reads.map(writeReference).join() + ('jsonPath' in expression ? expression.jsonPath.slice(1) : '')
    return [
      `${text.trim().slice(0, 80)} cannot be read: ${messageOf(error)}. Text with a value in it is "a {{ inputs.x }} b", and plain text is { $literal: … }.`,
    ]
  }
}

function* faultsOfPhases(macro: Macro, needs: Map<Step, Set<Step>>): Generator<string> {
  if (!macro.phases) return
  if (macro.mode !== 'phased') yield '"phases" needs mode: phased.'
  const listed = macro.phases.flat()
  const phaseOf = ({ id }: Step) => macro.phases?.findIndex((ids) => ids.includes(id)) ?? -1
  for (const id of listed)
    if (!macro.steps.some((step) => step.id === id)) yield `"phases" names ${id}, which is no top-level step.`
  for (const step of macro.steps) {
    if (listed.filter((id) => id === step.id).length !== 1) yield `${step.id} must be in exactly one phase.`
    const later = [...(needs.get(step) ?? [])].find((need) => phaseOf(need) > phaseOf(step))
    if (later && phaseOf(step) >= 0) yield `${step.id} needs ${later.id}, which is in a later phase.`
  }
}

/** What is wrong with a macro whatever tools there are: cycles, bad references and bad templates. */
export function checkStructure(macro: Macro, jinja: Jinja): Issue[] {
  const steps = placeSteps(macro.steps)
  if (steps.length > maxSteps) return [{ severity: 'error', message: `A macro has at most ${maxSteps} steps.` }]
  const outline: Outline = new Map(steps.map((placed) => [placed.step.id, placed]))
  const twins = steps.filter((placed) => outline.get(placed.step.id) !== placed)
  if (twins.length > 0) return twins.map((placed) => issueAt(placed, 'Another step has this id.'))

  const faults = (expressions: Expression[], from: Viewpoint) =>
    expressions.flatMap((expression) => [
      ...faultsOfSyntax(expression, jinja),
      ...expression.reads.flatMap((path) => {
        const fault = faultOfRead(path, macro, outline, from)
        return fault ? `${writeReference(path)}: ${fault}.` : []
      }),
    ])
  const issues = steps.flatMap((placed) => {
    const { step } = placed
    const { before, each } = expressionsOf(step)
    const early = 'while' in step ? each.slice(0, 1).flatMap(({ reads }) => reads) : []
    const inBody = ([root, id]: Path) => root === 'steps' && outline.get(String(id))?.parents.includes(step)
    return [
      ...faults(before, { placed }),
      ...faults(each, { placed, inside: isLoop(step) }),
      ...early.filter(inBody).map((path) => `${writeReference(path)} has not run by then. Use $loop.previous.`),
      ...(step.depends_on ?? []).flatMap(
        (id) => faultOfTarget(id, outline, { placed })?.replace(/.+/, 'depends_on: $&.') ?? [],
      ),
    ].map((message) => issueAt(placed, message))
  })
  const general = (key: string, message: string) => issues.push({ severity: 'error', path: [key], message })

  const needs = needsOf(outline)
  for (const block of new Set(steps.map((placed) => placed.block))) {
    const cycle = inOrder(block, needs).cycle?.map(({ id }) => id)
    const first = outline.get(cycle?.[0] ?? '')
    if (first) issues.push(issueAt(first, `These steps wait for each other in a cycle: ${cycle?.join(' → ')}.`))
  }
  for (const message of faultsOfPhases(macro, needs)) general('phases', message)
  for (const message of faults(expressionsIn(macro.outputs), {})) general('outputs', `outputs: ${message}`)
  try {
    inputParserOf(macro)
  } catch (error) {
    general('inputs', `inputs: ${messageOf(error)}`)
  }
  return issues
}
