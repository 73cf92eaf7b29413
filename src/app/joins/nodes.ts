import { FlowjigError } from '../../core/errors.ts'
import { iterationLimit } from '../../macros/engine/opening.ts'
import { blocksOf, conditionsOf, isLoop, type Macro, type Step } from '../../macros/format.ts'
import { inOrder, loopsAround, needsOf, type Outline, outlineOf } from '../../macros/outline.ts'
import type { Path } from '../../macros/values/syntax.ts'
import type { Link, WorkflowNode } from '../../workflows/workflow.ts'
import { JavaScript, linesOf, member, NotCarried, quoted } from './javascript.ts'
import type { CallNode } from './mcp-node.ts'

/** Where the next node hangs on. */
type Ends = Pick<Link, 'from' | 'output'>[]

/** One item flows through the whole workflow, so a node's latest run is the one that is meant. */
const itemOf = (node: string) => `$(${quoted(node).replaceAll('"', "'")}).first().json`

export const notCarried = (step: string, error: unknown): unknown =>
  error instanceof NotCarried
    ? new FlowjigError('invalid', `The step ${step} cannot be carried over to n8n: ${error.message}.`)
    : error

/** Lays a macro's steps out as n8n nodes, one after another. Names with a space are those that no step can have. */
export class NodeWriter {
  readonly nodes: Omit<WorkflowNode, 'position'>[] = []
  readonly links: Link[] = []
  readonly #outline: Outline
  readonly #needs: Map<Step, Set<Step>>
  readonly #calls: Map<Step, CallNode>

  constructor(macro: Macro, calls: Map<Step, CallNode>) {
    this.#outline = outlineOf(macro)
    this.#needs = needsOf(this.#outline)
    this.#calls = calls
  }

  add(name: string, node: CallNode, after: Ends): Ends {
    this.nodes.push({ name, ...node })
    this.#link(after, name)
    return [{ from: name, output: 0 }]
  }

  set(name: string, code: string, after: Ends): Ends {
    const parameters = { mode: 'raw', jsonOutput: `={{ JSON.stringify(${code}) }}`, options: {} }
    return this.add(name, { type: 'n8n-nodes-base.set', typeVersion: 3.4, parameters }, after)
  }

  /** For values inside these loops. */
  scriptIn(loops: Step[]): JavaScript {
    return new JavaScript((path) => this.#read(path, loops))
  }

  block(block: Step[], after: Ends, loops: Step[] = []): Ends {
    return inOrder(block, this.#needs).order.reduce((ends, step) => {
      try {
        return this.#step(step, ends, loops)
      } catch (error) {
        throw notCarried(step.id, error)
      }
    }, after)
  }

  #link(ends: Ends, to: string): void {
    this.links.push(...ends.map((end) => ({ ...end, to, input: 0, type: 'main' })))
  }

  #if(name: string, code: string, after: Ends): [yes: Ends, no: Ends] {
    const condition = {
      leftValue: `={{ ${code} }}`,
      rightValue: '',
      operator: { type: 'boolean', operation: 'true', singleValue: true },
    }
    const options = { caseSensitive: true, leftValue: '', typeValidation: 'strict', version: 2 }
    const parameters = { conditions: { options, conditions: [condition], combinator: 'and' }, options: {} }
    return [
      this.add(name, { type: 'n8n-nodes-base.if', typeVersion: 2.2, parameters }, after),
      [{ from: name, output: 1 }],
    ]
  }

  #step(step: Step, after: Ends, loops: Step[]): Ends {
    const script = this.scriptIn(loops)
    const call = this.#calls.get(step)
    if (step.macro) throw new NotCarried('it runs another macro')
    if (step.on_error === 'skip_dependents' || (step.on_error === 'continue' && !call)) {
      throw new NotCarried(`n8n has nothing like its on_error: ${step.on_error}`)
    }
    if (call) {
      const args = script.value(step.args ?? {})
      const jsonInput = `={{ ${typeof step.args === 'string' ? args : `JSON.stringify(${args})`} }}`
      return this.add(step.id, { ...call, parameters: { ...call.parameters, jsonInput } }, after)
    }
    if (isLoop(step)) return this.#loop(step, after, loops)
    if ('value' in step) return this.set(step.id, `{ outputs: ${script.value(step.value)} }`, after)

    let rest = after
    const ends = blocksOf(step).flatMap((block, at) => {
      const condition = conditionsOf(step)[at]
      const [taken, other] =
        condition === undefined ? [rest, []] : this.#if(`${step.id} case ${at + 1}`, script.condition(condition), rest)
      rest = other
      return this.set(
        `${step.id} result ${at + 1}`,
        `{ outputs: ${this.#lastOf(block, loops)} }`,
        this.block(block, taken, loops),
      )
    })
    return this.set(step.id, '$json', ends)
  }

  #lastOf(block: Step[], loops: Step[]): string {
    const last = block.at(-1)
    return last ? this.#read(['steps', last.id, 'outputs'], loops) : 'null'
  }

  /** A counter and an If, because Loop Over Items neither nests nor goes on after an empty list. */
  #loop(step: Step, after: Ends, outer: Step[]): Ends {
    const { id, range } = step
    const loops = [...outer, step]
    const [outside, inside] = [this.scriptIn(outer), this.scriptIn(loops)]
    const [from, to, stride] = [range?.from ?? 0, range?.to ?? 0, range?.step ?? 1].map(
      (bound) => `(${outside.value(bound)})`,
    )
    const numbers = `Array.from({ length: Math.ceil((${to} - ${from}) / ${stride}) }, (_, at) => ${from} + at * ${stride})`
    const items = 'while' in step ? '[]' : range ? numbers : outside.value(step.for)
    const started = this.set(`${id} start`, `{ items: ${items}, index: 0, outputs: [] }`, after)
    const state = this.set(`${id} state`, '{ index: $json.index, outputs: $json.outputs }', started)
    const more =
      step.while === undefined ? `$json.index < ${itemOf(`${id} start`)}.items.length` : inside.condition(step.while)
    const [again, done] = this.#if(`${id} again`, more, state)
    const [over, within] = this.#if(`${id} at limit`, `$json.index >= ${iterationLimit(step)}`, again)
    const parameters = { errorMessage: `The loop ${id} reached max_iterations.` }
    this.add(`${id} limit`, { type: 'n8n-nodes-base.stopAndError', typeVersion: 1, parameters }, over)
    const body = this.block(step.steps ?? [], within, loops)
    const value = 'collect' in step ? inside.value(step.collect) : this.#lastOf(step.steps ?? [], loops)
    const before = itemOf(`${id} state`)
    this.#link(
      this.set(`${id} next`, `{ index: ${before}.index + 1, outputs: ${before}.outputs.concat([${value}]) }`, body),
      `${id} state`,
    )
    return this.set(id, '{ outputs: $json.outputs }', done)
  }

  #read([root, name = '', ...rest]: Path, loops: Step[]): string {
    const below = (path: Path) => path.map((key) => `?${member(key).replace(/^\[/, '.[')}`).join('')
    if (root === 'inputs') return itemOf('The inputs') + (name === '' ? '' : member(name)) + below(rest)
    if (root === 'loop') {
      const named = loops.findLast((loop) => loop.as === name)
      const loop = named ?? (loops.at(-1) as Step)
      const state = itemOf(`${loop.id} state`)
      if (!named && name === 'previous') return `${state}.outputs.at(-1)${below(rest)}`
      if ((!named && name === 'index') || 'while' in loop) return `${state}.index`
      return `${itemOf(`${loop.id} start`)}.items[${state}.index]${below(rest)}`
    }
    const placed = this.#outline.get(String(name))
    const code = this.#part(placed?.step as Step, String(rest[0])) + below(rest.slice(1))
    if (!placed?.parents.some((parent) => !isLoop(parent)) || loopsAround(placed).length > 0) return code
    return `($('${name}').isExecuted ? ${code} : ${rest[0] === 'status' ? '"skipped"' : 'null'})`
  }

  #part(step: Step, part: string): string {
    const item = itemOf(step.id)
    // The MCP Client node parses a text that is JSON.
    const asText = (value: string) => `(typeof ${value} === 'string' ? ${value} : JSON.stringify(${value}))`
    const texts = `(${item}.content ?? []).filter(block => block.type === 'text')`
    const text = step.tool ? `${texts}.map(block => ${asText('block.text')}).join('\\n')` : asText(`${item}.outputs`)
    const parts: Record<string, string> = {
      outputs: step.tool
        ? `(${item}.structuredContent ?? (typeof ${texts}[0]?.text === 'object' ? ${texts}[0].text : ${text}))`
        : `${item}.outputs`,
      text,
      lines: linesOf(text),
      json: `JSON.parse(${text})`,
      content: `${item}.content`,
      status: `(${item}.error ? 'failed' : 'success')`,
      error: `(${item}.error?.message ?? null)`,
    }
    return parts[part] ?? ''
  }
}
