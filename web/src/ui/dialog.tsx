import { X } from 'lucide-react'
import { type ReactNode, useEffect, useId, useRef, useState } from 'react'
import { Button, type ButtonProps, IconButton } from './button.tsx'
import { Form } from './fields.tsx'

interface DialogProps {
  title: string
  onClose(): void
  /** With it the dialog is a form, and a button of type "submit" among the actions sends it. */
  onSubmit?(): void
  actions?: ReactNode
  wide?: boolean
  children: ReactNode
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, onSubmit = () => {}, actions, wide, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null)
  const id = useId()
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null
    ref.current?.showModal()
    ref.current?.querySelector<HTMLElement>('input, textarea')?.focus()
    return () => opener?.focus()
  }, [])
  return (
    <dialog ref={ref} className={wide ? 'wide' : undefined} aria-labelledby={id} onClose={onClose}>
      <Form className="dialog-form" onSubmit={onSubmit}>
        <div className="row apart">
          <h2 id={id}>{title}</h2>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </div>
        <div className="stack dialog-body">{children}</div>
        <div className="row end">
          <Button onClick={onClose}>{actions ? 'Cancel' : 'Done'}</Button>
          {actions}
        </div>
      </Form>
    </dialog>
  )
}

interface ConfirmProps extends Omit<ButtonProps, 'onClick'> {
  question: string
  consequence: string
  verb: string
  onConfirm(): void
}

/** A button that asks first. Without children it is an icon, named by the question. */
export function Confirm({ question, consequence, verb, onConfirm, ...button }: ConfirmProps) {
  const [asking, setAsking] = useState(false)
  const trigger = { ...button, onClick: () => setAsking(true) }
  const confirm = () => {
    setAsking(false)
    onConfirm()
  }
  return (
    <>
      {button.children ? <Button {...trigger} /> : <IconButton {...trigger} label={question.replace(/\?$/, '')} />}
      {asking && (
        <Dialog
          title={question}
          onClose={() => setAsking(false)}
          onSubmit={confirm}
          actions={
            <Button primary danger={button.danger} type="submit">
              {verb}
            </Button>
          }
        >
          <p>{consequence}</p>
        </Dialog>
      )}
    </>
  )
}

export const Discard = ({ copy }: { copy: { discard(): void } }) => (
  <Confirm
    danger
    question="Discard your changes?"
    consequence="What you have not saved is lost."
    verb="Discard"
    onConfirm={copy.discard}
  >
    Discard
  </Confirm>
)
