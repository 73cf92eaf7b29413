import { FlowjigError } from '../../core/errors.ts'
import { allSteps, type Macro, type Step } from '../format.ts'
import { expressionsOf } from '../outline.ts'
import { expressionsIn } from '../values/syntax.ts'
import type { Skill } from './skill.ts'
import { type Branching, besides, nest } from './tree.ts'
import { asValue, Translator } from './values.ts'

export const macroIdFor = (skillId: string): string =>
  skillId
    .replace(/[^\w-]+/g, '_')
    .replace(/^[_-]+/, '')
    .slice(0, 57)

/** Makes a macro that does what the skill says, also where SkillFlow's own engine did not. */
export function convertSkill(skill: Skill): { macro: Macro; notes: string[] } {
  const { edges, concurrency } = skill.graph
  const { top, all } = nest(skill)
  const translator = new Translator(all)
  const loops = new Map<Branching, Step>()
  const notes = (edges ?? []).flatMap(({ condition }) =>
    condition ? `The condition on an edge, ${condition}, is left out, as SkillFlow ignored it.` : [],
  )

  function needsOf(placed: Branching): string[] {
    const { node, siblings, parents } = placed
    const incoming = (edges ?? []).flatMap((edge) =>
      (edge.to ?? edge.to_node) === node.id ? (edge.from ?? edge.from_node ?? []) : [],
    )
    const named = [...(node.depends_on ?? []), ...incoming].flatMap((id) => {
      const targets = all.filter((each) => each.node.id === id)
      return targets.length > 0 ? targets.flatMap((target) => besides(target, placed)?.id ?? []) : id
    })
    // A branch and a body run in their listed order in every mode.
    const inTurn = parents.length > 0 && (concurrency?.mode ?? 'sequential') !== 'sequential'
    const previous = inTurn ? siblings[siblings.indexOf(placed) - 1] : undefined
    return [...new Set(previous ? [...named, previous.id] : named)]
  }

  function loopOf(placed: Branching): Partial<Step> {
    const loop = placed.node.loop_config
    if (!loop) throw new FlowjigError('invalid', `The loop ${placed.node.id} has no loop_config.`)
    const rest = { max_iterations: loop.max_iterations || undefined, steps: stepsOf(placed.blocks[0]) }
    if (loop.type === 'while') return { while: translator.condition(loop.condition ?? 'false', placed), ...rest }
    const as = loop.iteration_var && loop.iteration_var !== 'item' ? loop.iteration_var : undefined
    if (loop.type === 'for') return { for: translator.collection(loop.collection_path ?? '', placed), as, ...rest }
    return { range: { from: loop.range_start ?? 0, to: loop.range_end ?? 0, step: loop.range_step ?? 1 }, as, ...rest }
  }

  function choiceOf(placed: Branching): Partial<Step> {
    const cases = (placed.node.conditional_config?.branches ?? []).map(({ condition, description }, at) => ({
      when: translator.condition(condition, placed),
      description: description ?? undefined,
      steps: stepsOf(placed.blocks[at]),
    }))
    const otherwise = placed.blocks.at(-1)?.length ? stepsOf(placed.blocks.at(-1)) : undefined
    const [only] = cases
    return only && cases.length === 1
      ? { if: only.when, description: only.description, steps: only.steps, else: otherwise }
      : { switch: cases, else: otherwise }
  }

  function stepsFor(placed: Branching): Step[] {
    const { id, node } = placed
    const needs = needsOf(placed)
    const retries = node.error_strategy === 'retry' && node.kind === 'tool_call'
    if (node.kind !== 'tool_call' && (node.error_strategy === 'retry' || node.timeout_ms)) {
      notes.push(`${id}: only a call of a tool has retries and a time-out, so they are left out.`)
    }
    const keeps = retries || node.error_strategy === 'continue' || node.error_strategy === 'skip_dependents'
    const common = {
      depends_on: needs.length > 0 ? needs : undefined,
      on_error: keeps ? (node.error_strategy ?? undefined) : undefined,
    }
    if (node.kind === 'control') return [{ id, value: {}, ...common }]
    if (node.kind === 'conditional') return [{ id, ...choiceOf(placed), ...common }]
    if (node.kind === 'loop') return [loops.set(placed, { id, ...loopOf(placed), ...common }).get(placed) as Step]

    const target =
      node.kind === 'skill_call'
        ? { macro: macroIdFor(node.skill_id ?? node.tool ?? '') }
        : {
            tool: [node.server, node.tool].filter(Boolean).join('__'),
            timeout_ms: node.timeout_ms ?? undefined,
            retry: (retries && node.retry_config) || undefined,
          }
    const args = translator.arguments(node.args_template ?? {}, placed) as Step['args']
    const { engine, expression } = node.parameter_transform ?? {}
    if (!expression || (engine !== 'jsonpath' && engine !== 'jinja2')) return [{ id, ...target, args, ...common }]
    const given = `${id}_args`
    const transformed =
      engine === 'jinja2'
        ? translator.template(expression, placed, given)
        : `@${given}.outputs${expression.replace(/^\$|^(?=\w)/, (start) => (start ? '' : '.'))}`
    return [
      { id: given, value: args },
      { id, ...target, args: transformed, ...common },
    ]
  }

  const stepsOf = (block: Branching[] = []) => block.flatMap(stepsFor)
  const steps = stepsOf(top)
  const exports = new Set(all.flatMap(({ node }) => Object.keys(node.export_outputs ?? {})))
  const outputs = Object.fromEntries(
    [...exports].map((name) => [name, asValue(translator.exported(name, []) ?? 'none')]),
  )
  const last = steps.findLast(({ tool, macro }) => tool ?? macro)
  // A skill with no exports answered with every result. The last is the one that callers wanted.
  if (exports.size === 0 && last) outputs.result = `@${last.id}.${last.tool ? 'content' : 'outputs'}`
  for (const [placed, step] of loops) step.collect = translator.collected.get(placed)

  const { properties = {}, required } = skill.inputs_schema ?? {}
  const inputs: NonNullable<Macro['inputs']> = {}
  const expressions = [
    ...allSteps(steps).flatMap((step) => Object.values(expressionsOf(step)).flat()),
    ...expressionsIn(outputs),
  ]
  const read = expressions.flatMap(({ reads }) =>
    reads.flatMap(([root, name]) => (root === 'inputs' && name ? String(name) : [])),
  )
  for (const name of new Set([...Object.keys(properties), ...read]))
    inputs[name] = { ...properties[name], optional: !required?.includes(name) || undefined }
  for (const name of translator.secrets) {
    inputs[name] = { type: 'string', writeOnly: true }
    notes.push(`A secret in its arguments is now the input ${name}.`)
  }

  const macro = {
    name: skill.name,
    description: skill.description,
    tags: skill.tags?.length ? skill.tags : undefined,
    inputs,
    mode: concurrency?.mode,
    max_parallel: concurrency?.max_parallel ? Math.min(concurrency.max_parallel, 256) : undefined,
    phases: concurrency?.mode === 'phased' ? phasesOf(concurrency.phases ?? {}, top, steps, notes) : undefined,
    steps,
    outputs,
  }
  return { macro: JSON.parse(JSON.stringify(macro)), notes }
}

function phasesOf(
  named: Record<string, string[]>,
  top: Branching[],
  steps: Step[],
  notes: string[],
): string[][] | undefined {
  const phases = Object.keys(named)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => top.filter(({ node }) => named[name]?.includes(node.id)).flatMap(({ id }) => [`${id}_args`, id]))
    .map((ids) => ids.filter((id) => steps.some((step) => step.id === id)))
    .filter((ids) => ids.length > 0)
  const stray = steps.filter(({ id }) => !phases.flat().includes(id))
  if (stray.length === 0) return phases
  if (phases.length > 0)
    notes.push(`${stray.map(({ id }) => id).join(', ')} had no phase, so phases now follow from the dependencies.`)
  // The order of the named phases still holds.
  phases.forEach((ids, at) => {
    for (const step of at > 0 ? steps.filter(({ id }) => ids.includes(id)) : [])
      step.depends_on = [...new Set([...(step.depends_on ?? []), ...(phases[at - 1] ?? [])])]
  })
  return undefined
}
