import { Plus, X } from 'lucide-react'
import { isMap, isScalar } from 'yaml'
import { freeName } from '../../../src/macros/names.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { NameField, Select, TextField } from '../ui/fields.tsx'
import { type Schema, ValueField } from '../ui/schema-form.tsx'
import { set } from './document.ts'
import type { Editing } from './editing.ts'
import { referencesFor } from './step-form.tsx'

const types = {
  '': 'Any',
  string: 'Text',
  number: 'Number',
  integer: 'Integer',
  boolean: 'Yes or no',
  array: 'List',
  object: 'Object',
}

export function About({ editing: { opened, put } }: { editing: Editing }) {
  const { description, tags = [] } = opened.macro
  const commitTags = (text: string) => put(['tags'], text ? text.split(/\s*,\s*/).filter(Boolean) : undefined)
  return (
    <>
      <TextField
        label="Description"
        hint="A model reads this to choose the tool."
        rows={2}
        value={description ?? ''}
        onChange={(text) => put(['description'], text || undefined)}
      />
      <NameField label="Tags" hint="With commas between them." value={tags.join(', ')} onCommit={commitTags} />
    </>
  )
}

interface EntriesProps {
  editing: Editing
  of: 'inputs' | 'outputs'
  noun: string
  blank: unknown
  children(name: string): React.ReactNode
}

function Entries({ editing: { opened, apply }, of, noun, blank, children }: EntriesProps) {
  const entries = opened.macro[of] ?? {}
  const renamed = (from: string, to: string) => {
    if (!to || Object.hasOwn(entries, to)) return to ? `There is already an ${noun} ${to}.` : 'It needs a name.'
    return apply((document) => {
      const map = document.get(of)
      for (const pair of isMap(map) ? map.items : [])
        if (isScalar(pair.key) && String(pair.key.value) === from) pair.key = to
    })
  }
  return (
    <fieldset className="stack tight">
      <legend className="caption">{of}</legend>
      {Object.keys(entries).map((name, at) => (
        <fieldset key={at} className="entry" aria-label={`${noun} ${at + 1}`}>
          <NameField label="Name" value={name} onCommit={(to) => renamed(name, to)} />
          {children(name)}
          <IconButton icon={X} label={`Remove the ${noun} ${name}`} onClick={() => apply(set([of, name], undefined))} />
        </fieldset>
      ))}
      <Button icon={Plus} onClick={() => apply(set([of, freeName(noun, entries)], blank))}>
        Add an {noun}
      </Button>
    </fieldset>
  )
}

export const Inputs = ({ editing }: { editing: Editing }) => (
  <Entries editing={editing} of="inputs" noun="input" blank={{ type: 'string' }}>
    {(name) => {
      const { type = '', default: usual } = (editing.opened.macro.inputs?.[name] ?? {}) as Schema
      const put = (key: string, value: unknown) => editing.put(['inputs', name, key], value)
      return (
        <>
          <Select<string>
            label="Type"
            options={types}
            value={String(type)}
            onChange={(next) => put('type', next || undefined)}
          />
          <ValueField
            label="Default"
            placeholder="None: it is required"
            schema={type ? { type } : {}}
            value={usual}
            onChange={(value) => put('default', value)}
          />
        </>
      )
    }}
  </Entries>
)

export const Outputs = ({ editing }: { editing: Editing }) => {
  const references = referencesFor(editing.opened)
  return (
    <Entries
      editing={editing}
      of="outputs"
      noun="output"
      blank={references.findLast((each) => each.endsWith('.outputs')) ?? ''}
    >
      {(name) => (
        <ValueField
          label="Value"
          references={references}
          value={editing.opened.macro.outputs?.[name]}
          onChange={(value) => editing.put(['outputs', name], value ?? '')}
        />
      )}
    </Entries>
  )
}
