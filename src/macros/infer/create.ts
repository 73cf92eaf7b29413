import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { checkStructure } from '../check/structure.ts'
import { reviewOf, saveMacro } from '../library.ts'
import { readMacro, writeMacro } from '../read.ts'
import { secretsIn } from '../record/conceal.ts'
import { forgetSecrets, readRecording } from '../record/recordings.ts'
import { describeIssues } from '../shapes.ts'
import { jinja } from '../values/jinja.ts'
import { infer, type Wishes } from './infer.ts'

type Request = Wishes & { recording?: string; compare?: string }

function inferFrom({ recording, compare, ...wishes }: Request, context: Context) {
  const first = readRecording(recording, context)
  const inferred = infer(first, wishes, compare === undefined ? undefined : readRecording(compare, context))
  return { recording: first.id, ...inferred, yaml: writeMacro(inferred.macro) }
}

export async function previewMacro(request: Request, context: Context) {
  const inferred = inferFrom(request, context)
  return { ...inferred, ...(await reviewOf(request.id ?? 'unsaved', readMacro(inferred.yaml), context)) }
}

/** Over a macro of the same id, it writes the next version. */
export async function createMacro(request: Request & { id: string }, context: Context) {
  const inferred = inferFrom(request, context)
  const faults = checkStructure(inferred.macro, context.use(jinja))
  if (faults.length > 0)
    throw new FlowjigError('usage', `The macro ${request.id} was not made:\n${describeIssues(faults)}`)
  // The name of an input may be the first sign that its value is a secret.
  forgetSecrets(inferred.recording, secretsIn(request.inputs ?? {}), context)
  return { ...inferred, ...(await saveMacro(request.id, inferred.macro, undefined, context)) }
}
