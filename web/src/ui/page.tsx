import { ChevronRight } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { Link, useLocation } from 'wouter'

interface PageProps {
  title: string
  parent?: { href: string; label: string }
  badges?: ReactNode
  actions?: ReactNode
  /** The area's pages, by address. */
  sections?: Record<string, string>
  tabs?: ReactNode
  /** Its panes fill the window and scroll for themselves. */
  fill?: boolean
  children: ReactNode
}

export function Page({ title, parent, badges, actions, sections, tabs, fill, children }: PageProps) {
  const [path] = useLocation()
  useEffect(() => {
    document.title = `${title} · Flowjig`
  }, [title])
  return (
    <>
      <div className="page-head">
        <div className="row title">
          {parent && (
            <span className="crumb">
              <Link href={parent.href}>{parent.label}</Link>
              <ChevronRight />
            </span>
          )}
          <h1>{title}</h1>
          {badges}
        </div>
        <div className="row">{actions}</div>
        {sections && (
          <nav className="tabs" aria-label={title}>
            {Object.entries(sections).map(([href, label]) => (
              <Link key={href} href={href} aria-current={href === path ? 'page' : undefined}>
                {label}
              </Link>
            ))}
          </nav>
        )}
        {tabs}
      </div>
      <div className={fill ? 'page-fill' : 'page-body'}>{children}</div>
    </>
  )
}

interface ChoiceProps<Key extends string> {
  label: string
  options: Partial<Record<NoInfer<Key>, ReactNode>>
  value: Key
  onChange(value: NoInfer<Key>): void
  look?: 'tabs' | 'segments' | 'steps'
}

/** One of a few views. */
export function Tabs<Key extends string>({ label, options, value, onChange, look = 'tabs' }: ChoiceProps<Key>) {
  return (
    <fieldset className={look} aria-label={label}>
      {Object.entries<ReactNode>(options).map(([key, shown]) => (
        <button key={key} type="button" aria-pressed={key === value} onClick={() => onChange(key as Key)}>
          {shown}
        </button>
      ))}
    </fieldset>
  )
}

export function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="card stack">
      <div className="row apart">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  )
}

export const Stat = ({ label, value, note }: { label: string; value: ReactNode; note: ReactNode }) => (
  <div className="card stat">
    <dt>{label}</dt>
    <dd className="figure">{value}</dd>
    <dd className="muted">{note}</dd>
  </div>
)

export const Facts = ({ facts }: { facts: Record<string, ReactNode> }) => (
  <dl className="facts">
    {Object.entries(facts).map(
      ([name, value]) =>
        value !== undefined && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
)
