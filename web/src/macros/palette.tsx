import { useState } from 'react'
import { Link } from 'wouter'
import { kindOf, type Step } from '../../../src/macros/format.ts'
import { steady, useIdentity, useRead } from '../api/hooks.ts'
import { SearchBox } from '../ui/fields.tsx'
import { useSettled } from '../ui/hooks.ts'
import { Loaded } from '../ui/states.tsx'
import { stepType } from './graph.tsx'
import { kinds } from './kinds.ts'

interface Item {
  step: Step
  label: string
  hint?: string
}

const logic = Object.values(kinds).flatMap(({ blank, label }) => (blank ? { step: blank, label } : []))

function Group({ title, items, onAdd }: { title: string; items: Item[]; onAdd(step: Step): void }) {
  if (items.length === 0) return null
  return (
    <fieldset className={items === logic ? 'palette-group pairs' : 'palette-group'}>
      <legend className="caption">{title}</legend>
      {items.map(({ step, label, hint }) => {
        const { icon: Icon, hue } = kinds[kindOf(step)]
        return (
          <button
            key={label}
            type="button"
            draggable
            title={hint}
            onDragStart={({ dataTransfer }) => dataTransfer.setData(stepType, JSON.stringify(step))}
            onClick={() => onAdd(step)}
          >
            <span className={`node-icon ${hue}`}>
              <Icon />
            </span>
            <span className="clipped">{label}</span>
          </button>
        )
      })}
    </fieldset>
  )
}

/** What can become a step: by dragging it to the graph, or by a click. */
export function Palette({ own, onAdd }: { own: string; onAdd(step: Step): void }) {
  const [typed, setTyped] = useState('')
  const query = useSettled(typed.trim(), 150)
  const tools = useRead('upstream_search', { query, limit: query ? 30 : 300 }, steady)
  const macros = useRead('macro_list', { query }, steady).data?.macros.filter(({ id }) => id !== own) ?? []
  const operations = useIdentity().operations.filter(
    (name) => query && name.includes(query.toLowerCase().replaceAll(' ', '_')),
  )
  return (
    <aside className="palette pane stack" aria-label="Steps to add">
      <SearchBox label="Find a tool" value={typed} onChange={setTyped} />
      {!query && <Group title="Logic" items={logic} onAdd={onAdd} />}
      <Loaded query={tools}>
        {(found) => {
          const items = found.tools.map(({ name, description }) => {
            const [, upstream = 'Tools', label = name] = /^(.+?)__(.+)$/.exec(name) ?? []
            return { upstream, label, hint: description, step: { id: label, tool: name } }
          })
          if (items.length === 0) {
            return query ? (
              <p className="muted">No upstream has such a tool.</p>
            ) : (
              <p className="muted">
                <Link href="/upstreams?add=1">Add an upstream</Link> to call its tools.
              </p>
            )
          }
          return [...new Set(items.map(({ upstream }) => upstream))].map((name) => (
            <Group key={name} title={name} items={items.filter(({ upstream }) => upstream === name)} onAdd={onAdd} />
          ))
        }}
      </Loaded>
      <Group
        title="Macros"
        items={macros.map(({ id, description }) => ({ step: { id, macro: id }, label: id, hint: description }))}
        onAdd={onAdd}
      />
      <Group
        title="Flowjig’s operations"
        items={operations.map((tool) => ({ step: { id: tool, tool }, label: tool }))}
        onAdd={onAdd}
      />
    </aside>
  )
}
