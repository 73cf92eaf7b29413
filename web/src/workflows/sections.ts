export const sections = {
  '/workflows': 'On n8n',
  '/workflows/executions': 'Executions',
  '/workflows/library': 'Library',
  '/workflows/patterns': 'Patterns',
}

export const studioOf = (id: string): string => `/workflows/edit/${encodeURIComponent(id)}`

/** Where the tab keeps a workflow that is not on n8n yet. */
export const newWorkflowKey = 'workflow:'
