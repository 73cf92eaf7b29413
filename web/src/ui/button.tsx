import { Copy, LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { Link } from 'wouter'
import { toast } from './toasts.tsx'

export interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon
  primary?: boolean
  danger?: boolean
  /** The call that it starts: it spins while that is under way, and is off for a token that may not make it. */
  action?: { busy: boolean; allowed: boolean }
}

export function Button({ icon: Icon, primary, danger, action, disabled, children, className, ...rest }: ButtonProps) {
  const refused = action?.allowed === false
  return (
    <button
      type="button"
      className={['button', primary && 'primary', danger && 'danger', className].filter(Boolean).join(' ')}
      disabled={disabled || refused || action?.busy}
      {...rest}
      {...(refused && { title: 'Your token does not allow this.' })}
    >
      {action?.busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  )
}

export const IconButton = ({ label, ...rest }: ButtonProps & { label: string }) => (
  <Button className="icon" aria-label={label} title={label} {...rest} />
)

export const LinkButton = (props: { href: string; icon: LucideIcon; primary?: boolean; children: ReactNode }) => (
  <Link href={props.href} className={props.primary ? 'button primary' : 'button'}>
    <props.icon />
    {props.children}
  </Link>
)

export const copy = (text: string) =>
  navigator.clipboard.writeText(text).then(
    () => toast('Copied.'),
    () => toast('The browser did not allow copying. Select the text and copy it.', 'bad'),
  )

/** A command or an address, to be copied. */
export const Copyable = ({ text }: { text: string }) => (
  <span className="copyable">
    <code>{text}</code>
    <IconButton icon={Copy} label={`Copy ${text}`} onClick={() => copy(text)} />
  </span>
)
