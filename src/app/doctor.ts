import { z } from 'zod'
import type { Capability } from '../core/capability.ts'
import { operation } from '../core/operation.ts'
import { projectField } from '../gate/schemas.ts'

const finding = z.object({
  check: z.string(),
  status: z.enum(['ok', 'note', 'fault']).describe('A note is about something optional that is not set up.'),
  message: z.string(),
  mend: z.string().optional(),
})
export type Finding = z.output<typeof finding>

const marks = { ok: 'ok   ', note: 'note ', fault: 'FAULT' }

const doctor = operation({
  name: 'doctor',
  description: 'Check storage, hosts, hooks, n8n, upstreams and skills, and say how to mend each fault.',
  effect: 'read',
  role: 'admin',
  toolset: 'admin',
  input: z.object({ project: projectField }),
  output: z.object({ healthy: z.boolean(), findings: z.array(finding) }),
  commands: [{ usage: 'doctor', example: 'flowjig doctor' }],
  local: () => true,
  async handler({ project }, context) {
    const findings = await (await import('./doctor-checks.ts')).examine(context, project)
    return { healthy: findings.every(({ status }) => status !== 'fault'), findings }
  },
  text: ({ findings }) =>
    findings
      .map(({ check, status, message, mend }) =>
        [`${marks[status]} ${check}: ${message}`, mend ?? []].flat().join('\n'),
      )
      .map((entry) => entry.replaceAll('\n', '\n      '))
      .join('\n'),
  failed: ({ healthy }) => !healthy,
})

export const doctorCapability = { toolset: 'admin', operations: [doctor] } satisfies Capability
