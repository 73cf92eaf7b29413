import { useMemo } from 'react'
import type { Step } from '../../../src/macros/format.ts'
import { freeName } from '../../../src/macros/names.ts'
import { fixed, steady, useRead } from '../api/hooks.ts'
import type { Finding } from '../ui/findings.tsx'
import { useParam, useSettled } from '../ui/hooks.ts'
import type { WorkingCopy } from '../ui/working-copy.ts'
import { type Edit, edited, insert, lanesOf, type Opened, open, type Path, type Slot, set } from './document.ts'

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
  const read = useMemo(() => open(copy.text), [copy.text])
  if ('problem' in read) return read

  const apply = (edit: Edit, group?: string): string | undefined => {
    const next = edited(copy.text, edit)
    const result = open(next)
    if ('problem' in result) return result.problem.replace(/^[\w.]+: /, '')
    copy.change(next, group)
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
