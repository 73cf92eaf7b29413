import type { Context } from '../../core/operation.ts'
import { writeDraft } from '../draft/write.ts'
import { connect } from '../n8n/connect.ts'
import { stateOf } from '../n8n/describe.ts'
import { sync } from '../n8n/sync.ts'
import { nodeNamed } from './edits.ts'
import { noteRead, revisionOf } from './history.ts'
import { isUnpublished } from './save.ts'
import { Secrets } from './secrets.ts'
import { excerptOf, outlineOf } from './views.ts'

interface Request {
  id: string
  view?: 'draft' | 'outline' | 'json'
  nodes?: string[]
  local?: boolean
}

export async function getWorkflow(context: Context, request: Request) {
  const { id, view = 'draft', nodes: names = [] } = request
  const n8n = await connect(context, request)
  const [{ catalog }, stored] = await Promise.all([sync(context, n8n), n8n.workflow(id)])
  // Pinned and static data are left out: they hold what ran through the workflow, tokens included.
  const { name, description, nodes, connections, settings, active, tags, createdAt, updatedAt } = new Secrets(
    context,
  ).hide(stored)
  const workflow = {
    id,
    name,
    ...(description && { description }),
    active,
    nodes,
    connections,
    settings,
    tags,
    createdAt,
    updatedAt,
  }
  const unpublished = isUnpublished(stored)
  const state = `# ${id}: ${unpublished ? 'live, but this version is not published yet' : active ? 'live' : 'inactive'}\n`
  const views = {
    draft: () => state + (names.length > 0 ? excerptOf(workflow, names, catalog) : writeDraft(workflow, catalog)),
    outline: () => state + outlineOf(workflow, catalog),
    json: () => JSON.stringify(names.length > 0 ? names.map((each) => nodeNamed(workflow, each)) : workflow),
  }
  const text = views[view]()
  noteRead(context, n8n, stored)
  return { ...stateOf(n8n, stored), unpublished, revision: revisionOf(stored), text, workflow }
}
