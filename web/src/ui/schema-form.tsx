import { useState } from 'react'
import { Field } from './fields.tsx'

/** The part of JSON Schema that shapes a form. */
export interface Schema {
  type?: string | string[]
  description?: string
  default?: unknown
  enum?: unknown[]
  properties?: Record<string, Schema>
  required?: string[]
  items?: Schema
}

const textOf = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value, null, JSON.stringify(value)?.length > 40 ? 2 : 0) ?? '')

/** What is typed is text where the schema says so, and otherwise JSON, or a reference to a value. */
function readValue(text: string, { type }: Schema, references: boolean): { value?: unknown; error?: string } {
  if (text === '') return {}
  const types = [type ?? []].flat()
  if (types[0] === 'string') return { value: text }
  try {
    return { value: JSON.parse(text) }
  } catch {
    const isReference = references && /^[$@]|\{[{%]/.test(text)
    if (isReference || types.includes('string') || (types.length === 0 && !/^\s*[[{]/.test(text)))
      return { value: text }
    return { error: `This takes a JSON ${types.join(' or ') || 'value'}${references ? ', or a reference' : ''}.` }
  }
}

/** A value of the right shape, to show how one is written. */
function exampleOf({ type, items = {}, properties = {}, required = Object.keys(properties) }: Schema): unknown {
  if (type === 'array') return [exampleOf(items)]
  if (type === 'object') return Object.fromEntries(required.map((key) => [key, exampleOf(properties[key] ?? {})]))
  return type === 'number' || type === 'integer' ? 0 : type !== 'boolean' && '…'
}

interface ValueProps {
  label: string
  value: unknown
  /** It may answer with a refusal, which the field shows. */
  onChange(value: unknown): unknown
  schema?: Schema
  required?: boolean
  /** What may stand for a value, such as `$inputs.folder`. */
  references?: string[]
  placeholder?: string
}

export function ValueField({ label, value, onChange, schema = {}, required, references, placeholder }: ValueProps) {
  // What was typed stays as typed for as long as the value is the one that it left behind.
  const [typed, setTyped] = useState<{ text: string; left: string; error?: string }>()
  const { text = textOf(value), error } = typed?.left === textOf(value) ? typed : {}
  const take = (next: string) => {
    const read = readValue(next, schema, references !== undefined)
    const refusal = (read.error ?? onChange(read.value)) as string | undefined
    setTyped({ text: next, left: textOf(refusal ? value : read.value), error: refusal })
  }
  const choices = (schema.enum ?? (schema.type === 'boolean' ? [true, false] : [])).map(textOf)
  const options = [...choices, ...(references ?? [])].map((each) => <option key={each}>{each}</option>)
  const nested = schema.type === 'array' || schema.type === 'object'
  const example = schema.default ?? (nested ? exampleOf(schema) : undefined)
  const note = [schema.type !== 'string' && [schema.type ?? []].flat().join(' or '), required && 'required']
    .filter(Boolean)
    .join(', ')
  return (
    <Field label={label} note={note} hint={schema.description} error={error}>
      {(props) =>
        choices.length > 0 && !references ? (
          <select {...props} required={required} value={text} onChange={({ target }) => take(target.value)}>
            <option value="">{example === undefined ? 'Not set' : `Default (${textOf(example)})`}</option>
            {options}
          </select>
        ) : (
          <div className="value">
            <textarea
              {...props}
              ref={(element) => element?.setCustomValidity(error ?? '')}
              rows={1}
              spellCheck={false}
              required={required}
              placeholder={placeholder ?? (nested ? JSON.stringify(example) : textOf(example))}
              value={text}
              onChange={({ target }) => take(target.value)}
            />
            {options.length > 0 && (
              <select aria-label={`Choose a value for ${label}`} value="" onChange={({ target }) => take(target.value)}>
                <option value="" hidden />
                {options}
              </select>
            )}
          </div>
        )
      }
    </Field>
  )
}

interface FormProps {
  schema: Schema
  values: Record<string, unknown>
  onChange(key: string, value: unknown): unknown
  references?: string[]
}

/** A field for each property, and for each value that the schema does not know. */
export function SchemaFields({ schema: { properties = {}, required = [] }, values, onChange, references }: FormProps) {
  return [...new Set([...required, ...Object.keys(properties), ...Object.keys(values)])].map((key) => (
    <ValueField
      key={key}
      label={key}
      schema={properties[key]}
      required={required.includes(key)}
      references={references}
      value={values[key]}
      onChange={(value) => onChange(key, value)}
    />
  ))
}
