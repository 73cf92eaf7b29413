import { ArrowDown, ArrowUp, Plus, Trash2, X } from 'lucide-react'
import { isLoop, kindOf } from '../../../src/macros/format.ts'
import { loopsAround, type Placed } from '../../../src/macros/outline.ts'
import { useRead } from '../api/hooks.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { NameField, Select } from '../ui/fields.tsx'
import { type Finding, Findings } from '../ui/findings.tsx'
import { type Schema, SchemaFields, ValueField } from '../ui/schema-form.tsx'
import { Loaded } from '../ui/states.tsx'
import { move, type Opened, type Path, remove, rename, set } from './document.ts'
import type { Editing } from './editing.ts'
import { kinds } from './kinds.ts'
import { WaitsFor } from './links.tsx'

const onErrors = { '': 'Stop the run', skip_dependents: 'Skip the steps that need it', continue: 'Go on' }
const condition = { description: 'A reference, or an expression such as steps.read.outputs.size > 0.' }
const whole = (description: string) => ({ type: 'integer', description })
const maxOffered = 25

/** What a step can read: the inputs, its loop, and the results of the steps before it. */
export function referencesFor({ macro, outline }: Opened, placed?: Placed): string[] {
  const all = [...outline.values()]
  const loops = placed ? loopsAround(placed) : []
  const earlier = all
    .slice(0, placed && all.indexOf(placed))
    .filter((each) => !placed?.parents.includes(each.step) && loopsAround(each).every((loop) => loops.includes(loop)))
  return [
    ...Object.keys(macro.inputs ?? {}).map((name) => `$inputs.${name}`),
    ...(loops.length > 0 ? ['$loop.item', '$loop.index'] : []),
    ...earlier
      .slice(-maxOffered)
      .flatMap(({ step: { id, tool } }) => [`@${id}.outputs`, ...(tool ? [`@${id}.text`, `@${id}.lines`] : [])]),
  ]
}

interface Props {
  editing: Editing
  placed: Placed
}

function Arguments({ editing, placed }: Props) {
  const { step, path } = placed
  const tool = useRead('macro_tool', step.tool ? { name: step.tool } : undefined)
  const macro = useRead('macro_get', step.macro ? { id: step.macro } : undefined)
  const references = referencesFor(editing.opened, placed)
  const { args = {} } = step
  const form = ({ description, inputSchema = {} }: { description?: string; inputSchema?: Schema }) => (
    <>
      {description && (
        <p className="muted clamped" title={description}>
          {description}
        </p>
      )}
      {typeof args === 'string' ? (
        <ValueField
          label="Arguments"
          value={args}
          references={references}
          onChange={(value) => editing.put([...path, 'args'], value)}
        />
      ) : (
        <SchemaFields
          schema={inputSchema}
          values={args}
          references={references}
          onChange={(key, value) => editing.put([...path, 'args', key], value)}
        />
      )}
    </>
  )
  // While its upstream is down, the arguments that it has can still be edited.
  return (
    <>
      {step.tool ? <Loaded query={tool}>{form}</Loaded> : <Loaded query={macro}>{form}</Loaded>}
      {((tool.error && !tool.data) || (macro.error && !macro.data)) && form({})}
    </>
  )
}

export function StepForm({ editing, placed, findings }: Props & { findings: Finding[] }) {
  const { opened, apply, put, select } = editing
  const { step, path, block } = placed
  const kind = kindOf(step)
  const references = referencesFor(opened, placed)
  const index = block.indexOf(step)
  const shift = (to: number) => apply(move(placed, { block: path.slice(0, -1), index: to }))

  const field = (label: string, at: Path, schema: Schema, offered?: string[]) => (
    <ValueField
      label={label}
      schema={schema}
      references={offered}
      value={at.reduce<unknown>((holder, key) => (holder as Record<string, unknown> | undefined)?.[key], step)}
      onChange={(value) =>
        value === undefined && at[0] === kind && at[1] !== 'from' && at[1] !== 'step'
          ? 'This cannot be empty.'
          : put([...path, ...at], value)
      }
    />
  )
  const cases = step.switch?.map((_, at) => (
    <div key={at} className="with-action">
      {field(`Case ${at + 1}`, ['switch', at, 'when'], condition, references)}
      <IconButton
        icon={X}
        label={`Remove case ${at + 1}`}
        onClick={() => apply(set([...path, 'switch', at], undefined))}
      />
    </div>
  ))
  const addCase = () => apply(set([...path, 'switch', step.switch?.length ?? 0], { when: false, steps: [] }))
  const commitName = (id: string) => apply(rename(opened, placed, id)) ?? void select(id)

  return (
    <>
      <div className="row apart">
        <h2>{kinds[kind].label}</h2>
        <div className="row tight">
          <IconButton icon={ArrowUp} label="Move up" disabled={index === 0} onClick={() => shift(index - 1)} />
          <IconButton
            icon={ArrowDown}
            label="Move down"
            disabled={index === block.length - 1}
            onClick={() => shift(index + 2)}
          />
          <IconButton danger icon={Trash2} label="Delete step" onClick={() => apply(remove(opened, placed))} />
          <IconButton icon={X} label="Back to the macro" onClick={() => select(undefined)} />
        </div>
      </div>
      <NameField label="Step id" note={step.tool ?? step.macro} value={step.id} onCommit={commitName} />
      {(step.tool || step.macro) && <Arguments editing={editing} placed={placed} />}
      {kind === 'value' &&
        field('Value', ['value'], { description: 'Text, JSON, a reference or a {{ template }}.' }, references)}
      {(kind === 'if' || kind === 'while') && field('Condition', [kind], condition, references)}
      {cases}
      {cases && (
        <Button icon={Plus} onClick={addCase}>
          Add a case
        </Button>
      )}
      {kind === 'for' &&
        field('List', ['for'], { type: 'array', description: 'Steps inside read $loop.item.' }, references)}
      {kind === 'range' && field('From', ['range', 'from'], { type: 'integer', default: 0 }, references)}
      {kind === 'range' && field('Up to', ['range', 'to'], whole('This number is left out.'), references)}
      {kind === 'range' && field('By', ['range', 'step'], { type: 'integer', default: 1 }, references)}
      {findings.length > 0 && <Findings findings={findings} />}
      <WaitsFor editing={editing} placed={placed} />
      <details>
        <summary>Errors and limits</summary>
        <div className="stack">
          <Select<string>
            label="If it fails"
            options={{ ...onErrors, ...(step.tool && { retry: 'Try again' }) }}
            value={step.on_error === 'fail_fast' ? '' : (step.on_error ?? '')}
            onChange={(strategy) => put([...path, 'on_error'], strategy || undefined)}
          />
          {step.tool && field('Retries', ['retry', 'max_retries'], whole('With a wait that doubles each time.'))}
          {step.tool && field('Time limit', ['timeout_ms'], whole('Milliseconds for each attempt.'))}
          {step.tool &&
            field('Safe to repeat', ['idempotent'], { type: 'boolean', description: 'By default, as the tool says.' })}
          {isLoop(step) && field('Most iterations', ['max_iterations'], whole('Needing more is an error.'))}
          {(kind === 'for' || kind === 'range') && field('At once', ['parallel'], { type: 'integer', default: 1 })}
          {isLoop(step) &&
            field(
              'Collect',
              ['collect'],
              { description: 'What each iteration adds. By default, its last step’s outputs.' },
              [],
            )}
        </div>
      </details>
    </>
  )
}
