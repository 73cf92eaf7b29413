import { Braces, GitBranch, Hash, Repeat, Repeat2, RotateCw, Split, Wrench } from 'lucide-react'
import { type Kind, kindOf, type Step } from '../../../src/macros/format.ts'
import type { Look } from '../graph/parts.tsx'

type About = Required<Pick<Look, 'icon' | 'hue'>> & { label: string; blank?: Step }

export const kinds: Record<Kind, About> = {
  tool: { label: 'Tool call', icon: Wrench, hue: 'call' },
  macro: { label: 'Macro', icon: Repeat2, hue: 'start' },
  if: { label: 'If', icon: GitBranch, hue: 'logic', blank: { id: 'check', if: true, steps: [] } },
  switch: { label: 'Switch', icon: Split, hue: 'logic', blank: { id: 'choose', switch: [{ when: true, steps: [] }] } },
  for: { label: 'For each', icon: Repeat, hue: 'logic', blank: { id: 'each', for: [], steps: [] } },
  range: { label: 'Count', icon: Hash, hue: 'logic', blank: { id: 'count', range: { to: 3 }, steps: [] } },
  while: { label: 'While', icon: RotateCw, hue: 'logic', blank: { id: 'repeat', while: false, steps: [] } },
  value: { label: 'Value', icon: Braces, hue: 'data', blank: { id: 'result', value: '' } },
}

export function lookOf(step: Step): Look {
  const kind = kindOf(step)
  const { label, icon, hue } = kinds[kind]
  const detail = step.range ? `to ${step.range.to}` : kind === 'switch' ? '' : step[kind]
  const text = typeof detail === 'string' ? detail : JSON.stringify(detail)
  return { title: step.id, subtitle: kind === 'tool' ? text : `${label} ${text}`, icon, hue }
}
