import { type N8n, workflowPath } from './client.ts'
import { hasStatus } from './errors.ts'
import type { StoredWorkflow } from './stored.ts'
import { until } from './wait.ts'

// Every release has /activate and /deactivate; only later ones also call them /publish and /unpublish.
export const unpublish = (n8n: N8n, id: string): Promise<StoredWorkflow> =>
  n8n.request('POST', `${workflowPath(id)}/deactivate`)

/** n8n refuses to delete a workflow while it is published, and for a moment after. */
export async function removeWorkflow(n8n: N8n, id: string): Promise<void> {
  const remove = () => n8n.request('DELETE', workflowPath(id))
  const removed = () =>
    remove().then(
      () => true,
      (error) => (hasStatus(error, 404, 409) ? error.statusCode === 404 : Promise.reject(error)),
    )
  if (await removed()) return
  await unpublish(n8n, id)
  if (!(await until(30, n8n.signal, removed))) await remove()
}
