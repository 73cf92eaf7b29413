import { Client, Connection, WorkflowExecutionAlreadyStartedError, WorkflowNotFoundError } from '@temporalio/client'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import { service } from '../../core/services.ts'
import { planOf } from '../engine/plan.ts'
import type { Engine, Macros, Run } from '../engine/run.ts'
import { temporalSettings } from '../settings.ts'
import { connectWith } from './connection.ts'
import { sharedStore } from './shared-store.ts'
import type { Start } from './workflow.ts'

const temporalClient = service(
  async (scope) => {
    const connection = await connectWith((options) => Connection.connect({ ...options, connectTimeout: 5000 }), scope)
    scope.onClose(() => connection.close())
    return new Client({ connection, namespace: scope.use(temporalSettings).temporalNamespace })
  },
  { shared: true },
)

const rootCause = (error: unknown): unknown => ((error as Error).cause ? rootCause((error as Error).cause) : error)

function explained(error: unknown): never {
  throw new FlowjigError('unavailable', `Temporal: ${messageOf(rootCause(error))}`, { cause: error })
}

/** Hands runs to workers through Temporal. It reads them from the shared store, as the workers do. */
export const temporalEngine = service(async (scope): Promise<Engine> => {
  const { workspace } = scope
  const { temporalQueue: taskQueue, workerSilence } = scope.use(temporalSettings)
  const store = scope.use(sharedStore)
  const { workflow: workflows } = await scope.use(temporalClient)
  const idOf = ({ runId, turn }: Run) => `flowjig/${workspace}/${runId}/${turn}`
  const handleOf = (run: Run) => workflows.getHandle(idOf(run))

  const launch = (run: Run, macros: Macros) => {
    const silenceMs = workerSilence * 1000
    const start: Start = {
      run: { workspace, runId: run.runId, turn: run.turn },
      macro: run.macro,
      plan: planOf(macros),
      silenceMs,
    }
    return workflows.start('macroRun', {
      workflowId: idOf(run),
      taskQueue,
      args: [start],
      workflowTaskTimeout: silenceMs,
    })
  }

  return {
    store,
    claim: (run, macros) =>
      launch(run, macros).then(
        () => true,
        (error) => (error instanceof WorkflowExecutionAlreadyStartedError ? false : explained(error)),
      ),

    async start(run, macros) {
      await (run.turn === 0 ? launch(run, macros) : handleOf(run).signal('go')).catch(explained)
    },

    async wait(run, { progress }) {
      const report = async () => {
        const { total } = await store.trace(run.runId, { offset: 0, limit: 0 })
        progress(total > 0 ? `Step ${total}` : `Waiting for a \`flowjig worker\` on the queue ${taskQueue}`)
      }
      const timer = setInterval(() => report().catch(() => {}), 2000).unref()
      await handleOf(run)
        .result()
        .catch(explained)
        .finally(() => clearInterval(timer))
    },

    async cancel(run) {
      await handleOf(run)
        .cancel()
        .catch((error) => error instanceof WorkflowNotFoundError || explained(error))
    },

    alive: (run) =>
      handleOf(run)
        .describe()
        .then(
          ({ status }) => status.name === 'RUNNING' || status.name === 'CONTINUED_AS_NEW',
          // A run is stored a moment before its workflow starts.
          (error) => (error instanceof WorkflowNotFoundError ? Date.now() - run.startedAt < 10_000 : explained(error)),
        ),
  }
})
