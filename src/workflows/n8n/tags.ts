import { FlowjigError, GuardError } from '../../core/errors.ts'
import { type N8n, workflowPath } from './client.ts'
import type { Tag } from './stored.ts'

/** n8n answers a longer name with "Tag already exists". */
const longestName = 24

const plain = ({ id, name }: Tag): Tag => ({ id, name })

export const listTags = async (n8n: N8n): Promise<Tag[]> => (await n8n.list<Tag>('/tags')).map(plain)

export async function createTag(n8n: N8n, name: string): Promise<Tag> {
  if (name.length > longestName) throw new GuardError(`A tag's name has at most ${longestName} characters.`)
  const known = (await listTags(n8n)).find((tag) => tag.name === name)
  return known ?? plain(await n8n.request<Tag>('POST', '/tags', { body: { name } }))
}

/** Gives the tags that the workflow then has. n8n only replaces all of a workflow's tags at once. */
export async function retag(n8n: N8n, id: string, named: string[], how: 'add' | 'remove'): Promise<Tag[]> {
  const [all, { tags: had = [] }] = await Promise.all([listTags(n8n), n8n.workflow(id)])
  const ids = named.map((wanted) => {
    const found = all.find((tag) => tag.id === wanted) ?? all.find((tag) => tag.name === wanted)
    if (found) return found.id
    throw new FlowjigError('not-found', `There is no tag "${wanted}". \`flowjig tag create\` makes one.`)
  })
  const others = had.map((tag) => tag.id).filter((each) => !ids.includes(each))
  const body = [...new Set(how === 'add' ? [...others, ...ids] : others)].map((each) => ({ id: each }))
  return (await n8n.request<Tag[]>('PUT', `${workflowPath(id)}/tags`, { body })).map(plain)
}
