import { FlowjigError } from '../../../core/errors.ts'
import { type LocalState, urlOf } from './state.ts'

/** Makes the owner's account and an API key, as n8n's editor does on a first visit. */
export async function makeApiKey(state: LocalState): Promise<string> {
  let cookie = ''
  async function editor<T>(path: string, body?: unknown): Promise<T> {
    const response = await fetch(`${urlOf(state)}/rest${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', cookie },
      body: body ? JSON.stringify(body) : undefined,
    })
    cookie = response.headers.getSetCookie()[0]?.split(';')[0] ?? cookie
    if (response.ok) return ((await response.json()) as { data: T }).data
    throw new FlowjigError('failed', `The local n8n refused to set up its owner: ${await response.text()}`)
  }
  const { email, password } = state
  // An earlier start may have ended after making the owner and before saving the key.
  await editor('/owner/setup', { email, password, firstName: 'Local', lastName: 'Owner' }).catch(() =>
    editor('/login', { emailOrLdapLoginId: email, password }),
  )
  const key = { label: `Flowjig ${Date.now()}`, scopes: await editor('/api-keys/scopes'), expiresAt: null }
  return (await editor<{ rawApiKey: string }>('/api-keys', key)).rawApiKey
}
