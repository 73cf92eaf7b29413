import { Search } from 'lucide-react'
import { type ComponentProps, type ReactNode, useId, useState } from 'react'

interface Labels {
  label: string
  hint?: ReactNode
  error?: string
  /** Stands after the label, such as a type. */
  note?: string
}

interface Described {
  id: string
  'aria-describedby': string
  'aria-invalid': boolean
}

export function Field({ label, hint, error, note, children }: Labels & { children(props: Described): ReactNode }) {
  const id = useId()
  return (
    <div className="field">
      <div>
        <label htmlFor={id}>{label}</label>
        {note && <small>{note}</small>}
      </div>
      {children({ id, 'aria-describedby': `${id}-hint`, 'aria-invalid': Boolean(error) })}
      <small id={`${id}-hint`} className={error && 'error'} role={error && 'alert'}>
        {error || hint}
      </small>
    </div>
  )
}

type TextProps = Labels &
  Omit<ComponentProps<'input'> & ComponentProps<'textarea'>, 'onChange' | 'ref'> & {
    value: string
    onChange(text: string): void
  }

/** With `rows`, it takes several lines. */
export function TextField({ label, hint, error, note, onChange, ...rest }: TextProps) {
  const Control = rest.rows ? 'textarea' : 'input'
  return (
    <Field {...{ label, hint, error, note }}>
      {(props) => <Control autoComplete="off" {...props} {...rest} onChange={({ target }) => onChange(target.value)} />}
    </Field>
  )
}

interface SelectProps<Key extends string> extends Labels {
  options: Record<NoInfer<Key>, string>
  value: Key
  onChange(value: NoInfer<Key>): void
}

export function Select<Key extends string>({ options, value, onChange, ...labels }: SelectProps<Key>) {
  return (
    <Field {...labels}>
      {(props) => (
        <select {...props} value={value} onChange={({ target }) => onChange(target.value as Key)}>
          {Object.entries<string>(options).map(([key, text]) => (
            <option key={key} value={key}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

export function Check(props: {
  children: ReactNode
  checked: boolean
  disabled?: boolean
  onChange(on: boolean): void
}) {
  const { children, onChange, ...rest } = props
  return (
    <label className="check">
      <input type="checkbox" {...rest} onChange={({ target }) => onChange(target.checked)} />
      <span>{children}</span>
    </label>
  )
}

export function SearchBox({ label, value, onChange }: { label: string; value: string; onChange(text: string): void }) {
  return (
    <label className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  )
}

export function Form({ onSubmit, className = 'stack', children }: ComponentProps<'div'> & { onSubmit(): void }) {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault()
        onSubmit()
      }}
    >
      {children}
    </form>
  )
}

/** Text that is taken only once it is whole: on Enter, or on leaving the field. `onCommit` may answer with a refusal. */
export function NameField(props: Labels & { value: string; onCommit(text: string): string | undefined }) {
  const { value, onCommit, ...labels } = props
  const [typed, setTyped] = useState<{ over: string; text: string; error?: string }>()
  const { text = value, error } = typed?.over === value ? typed : {}
  const commit = () => {
    const refusal = text === value ? undefined : onCommit(text.trim())
    setTyped(refusal ? { over: value, text, error: refusal } : undefined)
  }
  return (
    <TextField
      {...labels}
      error={error}
      value={text}
      spellCheck={false}
      onChange={(next) => setTyped({ over: value, text: next })}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
    />
  )
}
