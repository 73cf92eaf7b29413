import { createRequire } from 'node:module'
import { join } from 'node:path'
import { Context as Activity, ApplicationFailure } from '@temporalio/activity'
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime as Temporal, Worker } from '@temporalio/worker'
import { LRUCache } from 'lru-cache'
import { defaultWorkspace } from '../../core/caller.ts'
import { messageOf } from '../../core/errors.ts'
import type { Runtime } from '../../core/runtime.ts'
import { type Scope, warn } from '../../core/services.ts'
import { readText, readTextIfAny, writeFile } from '../../platform/files.ts'
import { folders } from '../../platform/folders.ts'
import { packageFolder } from '../../platform/package.ts'
import { redactText } from '../../platform/secrets.ts'
import { checkTools } from '../check/tools.ts'
import { Performer } from '../engine/performer.ts'
import { digest } from '../files.ts'
import { temporalSettings } from '../settings.ts'
import { describeIssues, isError } from '../shapes.ts'
import { connectWith } from './connection.ts'
import { sharedStore } from './shared-store.ts'
import type { Activities, RunHandle } from './workflow.ts'

/** Bundling takes seconds, so it is done once for each version of the workflow and of Temporal. */
async function workflowCode(scope: Scope): Promise<string> {
  const workflowsPath = join(packageFolder, 'dist', 'temporal-workflow.js')
  const { version } = createRequire(import.meta.url)('@temporalio/worker/package.json')
  const cached = join(scope.use(folders).cache, 'temporal', `${digest(version + readText(workflowsPath))}.js`)
  const known = readTextIfAny(cached)
  if (known) return known
  const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('ERROR') })
  writeFile(cached, code)
  return code
}

/** Each step is its caller's own call, made with this worker's upstreams and secrets. */
function activitiesOf(runtime: Runtime): Activities {
  async function load({ workspace, runId }: RunHandle) {
    const store = runtime.scope(workspace).use(sharedStore)
    const run = await store.run(runId)
    if (!run)
      throw ApplicationFailure.nonRetryable(`The run ${runId} is not in the worker's runStore. All must share one.`)
    const [macros, context] = [await store.macros(runId), runtime.context({ caller: { ...run.caller, workspace } })]
    return { store, macros, context, performer: await Performer.open(run, macros, store, context) }
  }
  const opened = new LRUCache<string, Awaited<ReturnType<typeof load>>>({ max: 100 })
  const nameOf = ({ workspace, runId, turn }: RunHandle) => [workspace, runId, turn].join()

  async function working<T>(
    handle: RunHandle,
    work: (run: Awaited<ReturnType<typeof load>>) => Promise<T>,
  ): Promise<T> {
    const activity = Activity.current()
    const beat = setInterval(() => activity.heartbeat(), 250)
    try {
      const run = opened.get(nameOf(handle)) ?? (await load(handle))
      opened.set(nameOf(handle), run)
      return await work(run)
    } finally {
      clearInterval(beat)
    }
  }

  return {
    check: (handle) =>
      working(handle, async ({ macros, context }) => {
        const issues = await Promise.all(Object.values(macros).map((macro) => checkTools(macro, macros, context)))
        const errors = describeIssues(issues.flat().filter(isError))
        return errors
          ? { status: 'failed', error: redactText(`On the worker: ${errors}`), keys: [] }
          : { status: 'success' }
      }),
    perform: (handle, task) =>
      working(handle, async ({ performer }) => {
        const { cancellationSignal, cancelled } = Activity.current()
        const reply = await performer.perform(task, cancellationSignal)
        // Temporal knows whether the run was cancelled, or this worker is only leaving.
        return reply.status === 'stopped' ? cancelled : reply
      }),
    finish: (handle, outcome) =>
      working(handle, async ({ performer, store, context }) => {
        await performer.finish(outcome, 'cancelled')
        opened.delete(nameOf(handle))
        store.sweep().catch((error) => warn(context, `Old runs could not be removed: ${messageOf(error)}`))
      }),
  }
}

/** Takes runs from the queue until `stop` is called, which gives the calls under way ten seconds to end. */
export async function startWorker(runtime: Runtime): Promise<{ ended: Promise<void>; stop(): Promise<void> }> {
  const scope = runtime.scope(defaultWorkspace)
  const { temporalNamespace: namespace, temporalQueue: taskQueue } = scope.use(temporalSettings)
  const connection = await connectWith((options) => NativeConnection.connect(options), scope)
  scope.onClose(() => connection.close())
  // A store that is out of reach is reported now, and not by the first run.
  await scope.use(sharedStore).run('none')
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue,
    activities: activitiesOf(runtime),
    workflowBundle: { code: await workflowCode(scope) },
    shutdownGraceTime: '10s',
    stickyQueueScheduleToStartTimeout: '2s',
    // A cancellation reaches a call with the answer to a heartbeat.
    maxHeartbeatThrottleInterval: '500ms',
  })
  const ended = worker.run()
  return {
    ended,
    stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown()
      return ended
    },
  }
}

/** For a process that is nothing but a worker. Temporal stops it at SIGINT and SIGTERM. */
export async function serveAsWorker(runtime: Runtime): Promise<void> {
  Temporal.install({ logger: new DefaultLogger('WARN') })
  const { ended } = await startWorker(runtime)
  const { temporalAddress, temporalQueue } = runtime.scope(defaultWorkspace).use(temporalSettings)
  console.log(`Taking runs from the queue ${temporalQueue} at ${temporalAddress}.`)
  await ended
}
