import { useMemo, useRef } from 'react'
import type { Document } from 'yaml'
import type { Step } from '../../../src/macros/format.ts'
import { freeName } from '../../../src/macros/names.ts'
import { fixed, steady, useRead } from '../api/hooks.ts'
import type { Finding } from '../ui/findings.tsx'
import { useParam, useSettled } from '../ui/hooks.ts'
import type { WorkingCopy } from '../ui/working-copy.ts'
import {
  documentOf,
  type Edit,
  edited,
  insert,
  lanesOf,
  type Opened,
  open,
  type Path,
  type Slot,
  set,
} from './document.ts'

/** After the chosen step, or inside it if it has a block that is still empty. */
function slotNear({ macro, outline }: Opened, id: string): Slot {
  const { step, path } = outline.get(id) ?? {}
  if (!step || !path) return { block: ['steps'], index: macro.steps.length }
  const [lane] = lanesOf(step)
  const isEmpty = (step.switch?.[0]?.steps ?? step.steps)?.length === 0
  return lane && isEmpty
    ? { block: [...path, ...lane.path], index: 0 }
    : { block: path.slice(0, -1), index: Number(path.at(-1)) + 1 }
}

/** The checks' findings, a moment after each edit. */
export function useFindings(id: string, text: string) {
  const check = useRead(
    'macro_validate',
    { id: id || undefined, macro: `${useSettled(text)}\n` },
    { ...fixed, ...steady },
  )
  const findings = useMemo(
    (): Finding[] => check.data?.issues.map(({ step, ...issue }) => ({ ...issue, node: step })) ?? [],
    [check.data],
  )
  return { check, findings }
}

/** What the editor and the wizard do to a macro's text. An edit that would make it no macro is refused with the reason. */
export function useEditing(copy: WorkingCopy) {
  const [selected, select] = useParam('step')
  // Parsing is most of an edit's cost, so each edit leaves its document for the next.
  const last = useRef<{ text: string; read: ReturnType<typeof open>; document?: Document }>(undefined)
  if (last.current?.text !== copy.text) last.current = { text: copy.text, read: open(copy.text) }
  const current = last.current
  const { read } = current
  if ('problem' in read) return read

  const apply = (edit: Edit, group?: string): string | undefined => {
    const document = current.document ?? documentOf(copy.text)
    current.document = undefined
    const text = edited(copy.text, edit, document)
    const result = open(document.toJS())
    if ('problem' in result) return result.problem.replace(/^[\w.]+: /, '')
    last.current = { text, read: result, document }
    copy.change(text, group)
  }
  return {
    opened: read,
    selected,
    select,
    apply,
    put: (path: Path, value: unknown) => apply(set(path, value), path.join()),
    add(step: Step, slot = slotNear(read, selected)) {
      const id = freeName(step.id, Object.fromEntries(read.outline))
      if (!apply(insert({ ...step, id }, slot))) select(id)
    },
  }
}

export type Editing = Exclude<ReturnType<typeof useEditing>, { problem: string }>
