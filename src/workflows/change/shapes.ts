import { z } from 'zod'
import { liveState, webhookLines } from '../n8n/shapes.ts'
import { formatIssue, issueSchema } from '../rules/issue.ts'

const fields = z.record(z.string(), z.unknown())

export const editSchema = z
  .strictObject(
    {
      node: z.string(),
      set: fields,
      add: z.union([fields, z.string()]),
      replace: z.union([fields, z.string()]),
      remove: z.string(),
      rename: z.string(),
      to: z.string().min(1),
      link: z.string(),
      unlink: z.string(),
    },
    'An edit is {node, set}, {set}, {add}, {replace}, {remove}, {rename, to}, {link} or {unlink}.',
  )
  .partial()

export type Edit = z.output<typeof editSchema>

export const changeOutput = liveState.extend({
  saved: z.boolean().describe('False for a dry run, and where nothing changed.'),
  unpublished: z.boolean().describe('Whether the saved version differs from the live one.'),
  diff: z.string(),
  revision: z.string(),
  previous: z.number().optional().describe('The saved version that a rollback restores.'),
  issues: z.array(issueSchema).describe('The warnings that the change adds.'),
  credentialsNeeded: z.array(z.object({ service: z.string(), credentialType: z.string(), description: z.string() })),
  notes: z.array(z.string()),
})

export type Changed = z.output<typeof changeOutput>

export function changeText(changed: Changed): string {
  const { name, workflowId, saved, diff, previous, active, unpublished } = changed
  const kept = previous ? ` The previous version is ${previous}.` : ''
  const state = !active ? '' : unpublished ? ' Not live yet: activate to publish it.' : ' It is live.'
  return [
    diff,
    saved
      ? `Saved "${name}" (${workflowId}).${kept}${state}`
      : diff
        ? 'Not saved: a dry run.'
        : `Nothing changed.${state}`,
    ...(saved && active && !unpublished ? webhookLines(changed) : []),
    ...changed.issues.map(formatIssue),
    ...changed.credentialsNeeded.map(({ service, description }) => `Needs ${service}. ${description}`),
    ...changed.notes,
  ]
    .filter(Boolean)
    .join('\n')
}
