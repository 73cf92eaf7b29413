import type { Capability } from '../core/capability.ts'
import { hostCheck, init } from './hosts/operations.ts'
import {
  memoryConfirm,
  memoryForget,
  memoryKeep,
  memoryList,
  memoryPropose,
  memoryReport,
} from './memory/operations.ts'
import { prompts, rules } from './rules.ts'
import { gateSettings } from './settings.ts'
import { gateApprove, gateClose, gatePause, gateReject, gateResume } from './tasks/decisions.ts'
import { gateCheck, gateList, gateLog, gatePlan, gateStart, gateStatus, gateVerify } from './tasks/operations.ts'

export const gateCapability = {
  toolset: 'gate',
  operations: [
    ...[init, hostCheck],
    ...[gateStart, gatePlan, gateApprove, gateReject, gateStatus, gateVerify, gateCheck],
    ...[gateClose, gatePause, gateResume, gateList, gateLog],
    ...[memoryPropose, memoryKeep, memoryForget, memoryConfirm, memoryReport, memoryList],
  ],
  settings: [gateSettings],
  instructions: rules,
  prompts,
  resources: [
    {
      uri: 'flowjig://gate/rules',
      name: 'gate-rules',
      description: 'The rules that an agent follows under the gate.',
      mimeType: 'text/markdown',
      read: async () => rules,
    },
    {
      uri: 'flowjig://gate/tasks/{task}',
      name: 'gate-task',
      description: 'A task with its plan, its evidence and its trail.',
      mimeType: 'application/json',
      async read({ task }, context) {
        const { tasks } = await context.invoke(gateStatus, { task })
        return JSON.stringify({ ...tasks[0], ...(await context.invoke(gateLog, { task })) })
      },
    },
  ],
} satisfies Capability
