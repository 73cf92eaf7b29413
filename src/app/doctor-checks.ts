import { messageOf } from '../core/errors.ts'
import type { Context } from '../core/operation.ts'
import { hostCheck } from '../gate/hosts/operations.ts'
import { latchIn } from '../gate/store.ts'
import { projectAt } from '../gate/tasks/lifecycle.ts'
import { gateStatus } from '../gate/tasks/operations.ts'
import { commandsText } from '../gate/text.ts'
import { verificationFor } from '../gate/verification/commands.ts'
import { snapshot } from '../gate/verification/tree.ts'
import type { Status } from '../gateway/operations.ts'
import { configPath } from '../platform/config.ts'
import { database } from '../platform/database.ts'
import { folders } from '../platform/folders.ts'
import { skillValidate } from '../skills/operations.ts'
import { n8nAtHand } from '../workflows/n8n/connect.ts'
import type { Finding } from './doctor.ts'
import { appSettings } from './settings.ts'

type Found = Omit<Finding, 'check'> & { check?: string }

interface Check {
  /** What to do when `run` throws. */
  mend: string
  run(context: Context, project: string): Promise<Found[]> | Found[]
}

const ok = (message: string): Found => ({ status: 'ok', message })
const note = (message: string, mend: string): Found => ({ status: 'note', message, mend })
const fault = (message: string, mend: string): Found => ({ status: 'fault', message, mend })

const secondsForN8n = 10

const checks: Record<string, Check> = {
  config: {
    mend: 'Correct that file or variable.',
    run(context) {
      context.use(appSettings)
      return [ok(configPath(context))]
    },
  },
  storage: {
    mend: 'Make the data folder writable, or set FLOWJIG_HOME to one that is. Move a damaged flowjig.db aside to start afresh.',
    run(context) {
      const opened = context.use(database)
      const [verdict] = opened.transaction(() => Object.values(opened.get<object>('PRAGMA quick_check(1)') ?? {}))
      if (verdict !== 'ok') throw new Error(`flowjig.db is damaged: ${verdict}`)
      latchIn(context)
      return [ok(context.use(folders).data)]
    },
  },
  hosts: {
    mend: 'Correct that file.',
    async run(context, project) {
      const { hosts, hookFault } = await context.invoke(hostCheck, { project })
      const found = hosts
        .filter(({ installed, faults }) => installed || faults.length > 0)
        .map(({ host, faults }) => ({
          ...(faults.length > 0
            ? fault(faults.join('\n'), `Run \`flowjig init --client ${host}\`.`)
            : ok('The rules, the MCP server and the hooks are in place.')),
          check: host,
        }))
      const hook = hookFault
        ? fault(hookFault, 'Put Node.js on the PATH and install Flowjig again.')
        : ok('It refuses an edit.')
      const none = note(`None is set up in ${project}.`, 'To use the gate here, run `flowjig init --client <host>`.')
      return [...(found.length > 0 ? found : [none]), { ...hook, check: 'hook' }]
    },
  },
  gate: {
    mend: 'Correct that, or the gate can verify nothing here.',
    async run(context, project) {
      const { commands } = verificationFor(project)
      const { pausedUntil } = await context.invoke(gateStatus, { project })
      if (pausedUntil)
        return [note(`Paused until ${new Date(pausedUntil).toLocaleString()}.`, 'Run `flowjig gate resume`.')]
      if (commands.length === 0) {
        return [note('This project has no checks.', 'List them in flowjig.json: {"gate": {"verify": ["…"]}}')]
      }
      snapshot(project)
      return [ok(`It verifies with ${commandsText(commands)}.`)]
    },
  },
  n8n: {
    mend: 'Check that n8n is running, and N8N_BASE_URL and N8N_API_KEY (in n8n: Settings > n8n API).',
    async run(context) {
      const n8n = await n8nAtHand({ ...context, signal: AbortSignal.timeout(secondsForN8n * 1000) })
      if (!n8n)
        return [note('None is set.', 'To deploy, set N8N_BASE_URL and N8N_API_KEY, or run `flowjig local start`.')]
      await n8n.list('/workflows', {}, 1)
      return [ok(`${n8n.baseUrl} accepts the key.`)]
    },
  },
  upstreams: {
    mend: 'Correct mcpServers in config.json.',
    async run(context) {
      const { upstreams } = (await context.invoke('upstream_check', {})) as { upstreams: Status[] }
      const found = upstreams.map(({ name, state, problem = '', tools = 0 }) => ({
        ...(state === 'failed'
          ? fault(problem, `Correct it in ${configPath(context)}, or run \`flowjig upstream remove ${name}\`.`)
          : ok(`${state}, ${tools} tools`)),
        check: `upstream ${name}`,
      }))
      return found.length > 0 ? found : [ok('None are added.')]
    },
  },
  skills: {
    mend: 'Correct the skill settings in config.json.',
    async run(context, project) {
      const { valid, checked } = await context.invoke(skillValidate, {}, { roots: async () => [project] })
      return [valid ? ok(`${checked} are installed.`) : note('Some have errors.', 'Run `flowjig skill validate`.')]
    },
  },
}

/** One check's failure hides no other. */
export async function examine(context: Context, folder?: string): Promise<Finding[]> {
  const project = await projectAt(context, folder)
  const examined = Object.entries(checks).map(async ([check, { run, mend }]) => {
    try {
      return (await run(context, project)).map((found) => ({ check, ...found }))
    } catch (error) {
      return { check, ...fault(messageOf(error), mend) }
    }
  })
  return (await Promise.all(examined)).flat()
}
