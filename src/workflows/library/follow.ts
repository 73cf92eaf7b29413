import { statSync } from 'node:fs'
import type { CallRecord } from '../../core/capability.ts'
import { FlowjigError } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { termOf, wordsOf } from '../../platform/search/terms.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { loadCatalog } from '../catalog/load.ts'
import { readWorkflow, type Source, workflowOf } from '../draft/read.ts'
import { flawIn } from '../draft/shape.ts'
import { loadChecker } from '../rules/checker.ts'
import { isValid } from '../rules/issue.ts'
import { syntaxIssues } from '../rules/validate.ts'
import type { Workflow } from '../workflow.ts'
import { type Build, openBuilds } from './builds.ts'
import { entriesWhere, entryIdOf, keep, noteTrial } from './entries.ts'
import { digest, fingerprintOf, idOf, typeIn, wordsIn } from './profile.ts'
import { mistakesIn, Recorder, trialOf } from './record.ts'
import { librarySettings } from './settings.ts'

/** A prompt that is older than this has been given up. */
const openMs = 3 * 3_600_000
/** A workflow that shares less than this with a request was not written for it. */
const leastFit = 0.25
/** Of the requests that fit nearly as well as the best, the latest is meant. */
const nearBest = 0.8

/** The fields that the followed operations take and give. */
interface Seen {
  input: { workflow?: unknown; targets?: string[]; id?: string }
  output: Partial<{ valid: boolean; workflow: string; ok: boolean; error: { message: string } }> &
    Partial<{ name: string; workflowId: string; url: string; created: boolean; change: { saved: boolean } }>
}

const partIn = (wanted: string[], present: Set<string>) =>
  wanted.filter((each) => present.has(each)).length / Math.max(1, wanted.length)

/** The open build that this workflow answers. A session may have several, and may also handle unrelated workflows. */
function buildFor(builds: Build[], workflow: Workflow | undefined, catalog: Catalog) {
  if (!workflow) return builds[0]
  const termsOf = (text: string) => wordsOf(text).map(termOf)
  const words = new Set(termsOf([workflow.name, ...Object.values(wordsIn(workflow, catalog))].join(' ')))
  const types = new Set(fingerprintOf(workflow, catalog).nodes.map(typeIn))
  // The first that is expected is the trigger, which most workflows share with any request.
  const fit = ({ request, expected }: Build) =>
    (partIn([...new Set(termsOf(request))], words) + partIn(expected.slice(1).map(typeIn), types)) / 2
  const fits = builds.map(fit)
  const enough = Math.max(leastFit, nearBest * Math.max(...fits))
  return builds[fits.findIndex((each) => each >= enough)]
}

const shapely = ({ workflow, unreadable }: Source) =>
  unreadable || flawIn(workflow ?? {}) ? undefined : { ...workflow, connections: workflow.connections ?? {} }

const versionOf = (source: Source) => {
  const workflow = source.problems.length === 0 && shapely(source)
  return workflow ? idOf(workflow) : digest(source.text ?? source.written ?? '')
}

/** `validate` may be given one file, which can be an attempt, or many things, which are none. */
const soleFile = ([path, other]: string[] = []) =>
  path && !other && statSync(path, { throwIfNoEntry: false })?.isFile() ? path : undefined

/** Takes a check, a trial or a deploy as an attempt at what its session last asked a prompt for, and keeps deploys. */
export async function follow(scope: Scope, call: CallRecord): Promise<void> {
  const { operation, caller, error, nested } = call
  // A workflow is deployed even where it could not be made live.
  const workflowId: string | undefined = Object(call.output ?? error).workflowId
  // Any other refusal says nothing of the workflow, and may be a refusal to read it.
  if (error && error.code !== 'invalid' && !workflowId) return
  const { input, output } = { input: call.input, output: call.output ?? {} } as Seen
  const hasLibrary = Boolean(scope.use(librarySettings).library)
  const trial = output.ok === undefined ? undefined : trialOf({ ok: output.ok, error: output.error })
  if (hasLibrary && trial && input.id) {
    for (const { id } of entriesWhere(scope, "source != 'n8n-template' AND entry ->> 'workflowId' = ?", input.id))
      noteTrial(scope, id, trial)
  }

  const open = nested ? [] : openBuilds(scope, caller.session, Date.now() - openMs)
  const given = input.workflow ?? soleFile(input.targets)
  if (!given || (open.length === 0 && !(hasLibrary && (workflowId || trial)))) return
  const source = await readWorkflow(scope, given).catch((thrown) => {
    // The call itself has said that its file is too large or no text.
    if (!(thrown instanceof FlowjigError)) throw thrown
  })
  if (!source) return
  const catalog = await loadCatalog(scope)
  const written = shapely(source)
  if (hasLibrary && trial && written) noteTrial(scope, entryIdOf(scope, written), trial)
  const deployed = Boolean(workflowId) && (output.change?.saved ?? output.created ?? true)
  const deployment = { workflowId, origin: output.url, deployed }
  const named = (from: Source) => ({ ...workflowOf(from), ...(output.name && { name: output.name }) })

  const found = [
    ...syntaxIssues(source),
    ...(source.unreadable ? [] : (await loadChecker(scope)).check(source.workflow)),
  ]
  const mended = output.workflow ? await readWorkflow(scope, output.workflow) : source
  // Read again, as calls of one session may run side by side.
  const builds = nested ? [] : openBuilds(scope, caller.session, Date.now() - openMs)
  const build = buildFor(builds, written, catalog)
  if (!build) {
    if (hasLibrary && workflowId) keep(scope, catalog, named(source), { sourceKind: 'deploy', ...deployment })
    return
  }
  const valid = Boolean(workflowId) || (output.valid ?? isValid(found))
  const recorder = new Recorder(scope, catalog, caller.session, build)
  recorder.attempt(
    { versions: [versionOf(source), versionOf(mended)], failed: mistakesIn(found, valid, written), valid, trial },
    written,
    { operation: operation.name, durationMs: Math.round(call.ms), characters: source.text?.length, issues: found },
  )
  if (valid) recorder.keep(named(mended), { trial: build.attempts.at(-1)?.trial, ...deployment })
  if (workflowId) recorder.end(workflowId)
}
