import { randomUUID } from 'node:crypto'
import { messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { type Scope, warn } from '../../core/services.ts'
import { redactText } from '../../platform/secrets.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { type Issue, unchecked } from '../rules/issue.ts'
import type { Workflow } from '../workflow.ts'
import { type Build, type Guidance, saveBuild, type Try, tally } from './builds.ts'
import { type Facts, keep } from './entries.ts'
import { notePatterns } from './history.ts'
import { fingerprintOf } from './profile.ts'
import { librarySettings } from './settings.ts'
import { writeEvent } from './telemetry.ts'
import { clipped, oneLine } from './text.ts'

const longestRequest = 2000
const longestExample = 160

/** A prompt tells the model to leave credentials out and to write placeholders, so these are no mistakes. */
const blameless = [unchecked, 'credential-missing', 'placeholder']

interface Tried {
  ok: boolean
  error?: { message: string }
}

interface Written {
  prompt: string
  guidance: Guidance
  catalog: Catalog
}

/** A build that was paid for does not fail for want of its library. */
export async function safely<T>(scope: Scope, work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work()
  } catch (error) {
    warn(scope, `The library could not be used: ${messageOf(error)}`)
    return undefined
  }
}

export const trialOf = (tried: Tried | undefined): Try['trial'] =>
  tried && { ok: tried.ok, error: tried.error && oneLine(redactText(tried.error.message), longestExample) }

/** The mistakes among the findings, each told so that it makes sense without its workflow. */
export function mistakesIn(found: Issue[], valid: boolean, workflow: Workflow | undefined): Try['failed'] {
  const mistakes = new Map<string, Try['failed'][number]>()
  for (const { rule, severity, node, path, message } of found) {
    if (severity === 'info' || blameless.includes(rule) || mistakes.has(rule)) continue
    const type = workflow?.nodes.find(({ name }) => name === node)?.type.replace(/.*\./, '')
    const place = [type, path.replace(/^parameters\./, '')].filter(Boolean).join(' ')
    const example = oneLine(redactText([place, message].filter(Boolean).join(': ')), longestExample)
    mistakes.set(rule, { rule, example, blocking: severity === 'error' && !valid })
  }
  return [...mistakes.values()]
}

/** Writes a build's course to the library and to telemetry. */
export class Recorder {
  readonly build: Build
  readonly #scope: Scope
  readonly #catalog: Catalog
  readonly #session: string

  constructor(scope: Scope, catalog: Catalog, session: string, build: Build) {
    this.build = build
    this.#scope = scope
    this.#catalog = catalog
    this.#session = session
  }

  static async begin(context: Context, asked: string, written: Written, writer: Pick<Build, 'model' | 'openIn'>) {
    const kept = clipped(redactText(asked), longestRequest)
    const build = { id: randomUUID(), time: Date.now(), request: kept, ...written.guidance, ...writer, attempts: [] }
    const recorder = new Recorder(context, written.catalog, context.caller.session, build)
    const promptCharacters = written.prompt.length
    const { request, model, mode, sources, topScore, warnedRules } = build
    await safely(context, () => {
      saveBuild(context, build)
      recorder.#tell('build_start', { request, model, mode, sources, topScore, warnedRules, promptCharacters })
    })
    return recorder
  }

  /** Another call on the version of the last attempt adds to that attempt. `measures` go to telemetry alone. */
  attempt(made: Try, workflow: Workflow | undefined, measures: object): void {
    const { attempts } = this.build
    const last = attempts.at(-1)
    if (last?.versions.some((version) => made.versions.includes(version))) last.trial = made.trial ?? last.trial
    else attempts.push(made)
    if (workflow) this.build.cluster = fingerprintOf(workflow, this.#catalog).cluster
    saveBuild(this.#scope, this.build)
    notePatterns(this.#scope, this.build)
    const outcome = { validationPassed: made.valid, trialPassed: made.trial?.ok }
    this.#tell('generation_attempt', { attempt: attempts.length, ...outcome, ...measures })
  }

  /** Makes a valid workflow the build's entry, in place of its earlier versions. */
  keep(workflow: Workflow, facts: Partial<Facts> = {}): void {
    if (!this.#scope.use(librarySettings).library) return
    const { request, mode, attempts, sources, topScore, entry } = this.build
    const failedRules = tally(attempts.flatMap(({ failed }) => failed.map(({ rule }) => rule)))
    this.build.entry = keep(this.#scope, this.#catalog, workflow, {
      sourceKind: 'build',
      request,
      build: { mode, attempts: attempts.length, failedRules, sources, topScore },
      revises: entry,
      ...facts,
    }).id
    saveBuild(this.#scope, this.build)
  }

  end(workflowId: string | undefined): void {
    const { attempts, time, entry } = Object.assign(this.build, { openIn: undefined, workflowId })
    saveBuild(this.#scope, this.build)
    const outcome = workflowId ? 'deployed' : attempts.some(({ valid }) => valid) ? 'valid' : 'failed'
    this.#tell('build_complete', {
      outcome,
      attempts: attempts.length,
      durationMs: Date.now() - time,
      entry,
      workflowId,
    })
  }

  #tell(event: string, fields: object): void {
    writeEvent(this.#scope, event, { sessionId: this.#session, buildId: this.build.id, ...fields })
  }
}
