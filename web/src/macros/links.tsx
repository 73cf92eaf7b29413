import { X } from 'lucide-react'
import type { Placed } from '../../../src/macros/outline.ts'
import { IconButton } from '../ui/button.tsx'
import { Field, Select } from '../ui/fields.tsx'
import { link } from './document.ts'
import type { Editing } from './editing.ts'
import { mayLink } from './graph.tsx'

const modes = {
  sequential: 'One after another',
  phased: 'In phases, by their links',
  full_parallel: 'Each as soon as it can',
}

export const Mode = ({ editing: { opened, put } }: { editing: Editing }) => (
  <Select
    label="Steps run"
    options={modes}
    value={opened.macro.mode ?? 'sequential'}
    onChange={(mode) => put(['mode'], mode)}
  />
)

/** A step's links, for those who do not draw them. */
export function WaitsFor({
  editing: { opened, apply },
  placed,
  label = 'Waits for',
}: {
  editing: Editing
  placed: Placed
  label?: string
}) {
  const { step, block } = placed
  const declared = step.depends_on ?? []
  const read = [...(opened.needs.get(step) ?? [])].map(({ id }) => id).filter((id) => !declared.includes(id))
  const free = block.filter(({ id }) => ![...declared, ...read].includes(id) && mayLink(opened, id, step.id))
  if (block.length === 1 && declared.length === 0) return null
  return (
    <Field label={label} hint={read.length > 0 && `It reads the result of ${read.join(', ')}, and so waits for that.`}>
      {(props) => (
        <div className="row tight">
          {declared.map((id) => (
            <span key={id} className="chip">
              {id}
              <IconButton icon={X} label={`Do not wait for ${id}`} onClick={() => apply(link(placed, id, false))} />
            </span>
          ))}
          <select
            {...props}
            className="grow"
            disabled={free.length === 0}
            value=""
            onChange={({ target }) => apply(link(placed, target.value, true))}
          >
            <option value="">Add a link…</option>
            {free.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </select>
        </div>
      )}
    </Field>
  )
}
