// biome-ignore-all lint/suspicious/noArrayIndexKey: the pieces of a text have only their order
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
import { useEffect, useState } from 'react'
import { ago } from './format.ts'

/** One of Flowjig's messages, whose commands stand between backticks. */
export const Prose = ({ children }: { children: string }) => (
  <span className="prose">
    {children.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
  </span>
)

export const Block = ({ children, className = '' }: { children: React.ReactNode; className?: string }) => (
  <pre className={`block ${className}`} tabIndex={0}>
    {children}
  </pre>
)

const maxColoured = 20_000

function classOf(token: string): string {
  if (token.endsWith(':')) return 'key'
  return token.startsWith('"') ? 'string' : 'literal'
}

/** Any value. Text is shown as it is, and the rest as JSON. */
function Data({ value }: { value: unknown }) {
  if (typeof value === 'string') return <Block>{value || '(empty text)'}</Block>
  const json = JSON.stringify(value, null, 2) ?? '(nothing)'
  const parts = json.length > maxColoured ? [json] : json.split(/("(?:[^"\\]|\\.)*":?|[\w.+-]+)/)
  return (
    <Block>
      {parts.map((part, at) =>
        at % 2 ? (
          <span key={at} className={classOf(part)}>
            {part}
          </span>
        ) : (
          part
        ),
      )}
    </Block>
  )
}

export const Labelled = ({ label, value }: { label: string; value: unknown }) =>
  value !== undefined && (
    <div className="stack tight">
      <span className="caption">{label}</span>
      <Data value={value} />
    </div>
  )

const signs: Record<string, string> = { '+': 'added', '-': 'removed', '~': 'altered', '@': 'hunk' }

/** Lines that start with +, - or ~. */
export const DiffLines = ({ lines }: { lines: string[] }) => (
  <Block className="diff">
    {lines.map((line, at) => (
      <span key={at} className={signs[line[0] ?? '']}>
        {`${line}\n`}
      </span>
    ))}
  </Block>
)

export function Ago({ time }: { time: string | number }) {
  const [, setTicks] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 20_000)
    return () => clearInterval(timer)
  }, [])
  const date = new Date(time)
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {ago(date)}
    </time>
  )
}
