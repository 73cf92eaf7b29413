/** Short enough for `macro__<id>` to be a tool name that every host accepts, and safe as a file name. */
export const idForm = /^[A-Za-z0-9][\w-]{0,56}$/

export const toolPrefix = 'macro__'

export const modes = ['sequential', 'phased', 'full_parallel'] as const

/** A `waiting` run holds a call that may or may not have had its effect. An `interrupted` one lost its process. */
export const runStatuses = [
  'running',
  'success',
  'partial_failure',
  'failed',
  'cancelled',
  'waiting',
  'interrupted',
] as const

export type RunStatus = (typeof runStatuses)[number]

/** `planned` is a call that a dry run left out. */
export const stepStatuses = [
  'running',
  'success',
  'partial_failure',
  'failed',
  'skipped',
  'planned',
  'pending',
  'interrupted',
] as const

/** Sorts by time, and is short because a model reads and writes it. */
export const newId = (): string => Date.now().toString(36) + crypto.randomUUID().slice(0, 6)

/** A name for an input or a step that is none of those taken. */
export function freeName(wanted: string, taken: object): string {
  const name =
    wanted
      .replace(/\W+/g, '_')
      .replace(/^[^A-Za-z]+/, '')
      .slice(0, 56) || 'value'
  for (let count = 1; ; count++) {
    const numbered = count === 1 ? name : `${name}_${count}`
    if (!(numbered in taken)) return numbered
  }
}
