import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import {
  type AuthProvider,
  auth,
  ClientCredentialsProvider,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  UnauthorizedError,
} from '@modelcontextprotocol/client'
import { FlowjigError, GuardError, messageOf } from '../core/errors.ts'
import type { Context } from '../core/operation.ts'
import type { Scope } from '../core/services.ts'
import type { Entry } from './config.ts'
import { keptFile } from './files.ts'
import { abortable, withDeadline } from './waits.ts'

interface SignIn {
  redirectUrl: string
  client?: Awaited<ReturnType<OAuthClientProvider['clientInformation']>>
  tokens?: Awaited<ReturnType<OAuthClientProvider['tokens']>>
  discovery?: OAuthDiscoveryState
}

interface Store {
  read(): SignIn | undefined
  write(signIn: SignIn): void
}

const signInMs = 5 * 60_000

function providerFor({ oauth = {} }: Entry, store: Store, visit: (url: URL) => void = () => {}): OAuthClientProvider {
  const { redirectUrl } = store.read() as SignIn
  const save = (changes: Partial<SignIn>) => store.write({ redirectUrl, ...store.read(), ...changes })
  const configured = oauth.clientId
    ? { client_id: oauth.clientId, client_secret: oauth.clientSecret, issuer: oauth.issuer }
    : undefined
  let verifier = ''
  let offered: string | undefined
  return {
    redirectUrl,
    clientMetadata: {
      client_name: 'Flowjig',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: oauth.clientSecret ? 'client_secret_basic' : 'none',
    },
    clientInformation: () => store.read()?.client ?? configured,
    saveClientInformation: (client) => save({ client }),
    // Read each time, as another Flowjig process may have renewed them.
    tokens: (forIssuer) => {
      const { tokens } = store.read() ?? {}
      if (forIssuer) offered = tokens?.refresh_token
      return tokens
    },
    saveTokens: (tokens) => save({ tokens }),
    discoveryState: () => store.read()?.discovery,
    saveDiscoveryState: (discovery) => save({ discovery }),
    codeVerifier: () => verifier,
    saveCodeVerifier: (made) => {
      verifier = made
    },
    redirectToAuthorization: visit,
    // Tokens that another process has just renewed are not the ones that were refused.
    invalidateCredentials: () => {
      if (store.read()?.tokens?.refresh_token === offered) save({ tokens: undefined })
    },
  }
}

function savedProvider(scope: Scope, name: string, target: Entry): OAuthClientProvider | undefined {
  const { grant, clientId, clientSecret, issuer: expectedIssuer, scope: scopes } = target.oauth ?? {}
  if (grant === 'client_credentials') {
    if (clientId && clientSecret && expectedIssuer) {
      return new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer, scope: scopes })
    }
    throw new GuardError('The client_credentials grant needs clientId, clientSecret and issuer.')
  }
  const file = keptFile<SignIn>(scope, name, 'oauth', target.url)
  return file.read()?.tokens ? providerFor(target, file) : undefined
}

/** What the SDK's transports need to send and renew an upstream's token, if it has one. */
export function savedSignIn(scope: Scope, name: string, target: Entry): AuthProvider | undefined {
  const provider = savedProvider(scope, name, target)
  if (!provider) return undefined
  // A refresh token may work only once, so calls that are refused together share one renewal.
  let renewal: Promise<string> | undefined
  return {
    token: async () => (await provider.tokens())?.access_token,
    async onUnauthorized({ response, serverUrl }) {
      renewal ??= auth(provider, { serverUrl, ...extractWWWAuthenticateParams(response) }).finally(() => {
        renewal = undefined
      })
      if ((await renewal) !== 'AUTHORIZED') throw new UnauthorizedError()
    },
  }
}

/** Listens on loopback for the browser's return. Only a return with our `state` counts. */
async function listenForReturn(port: number, state: string) {
  const server = createServer()
  const returned = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const query = new URLSearchParams(request.url?.split('?')[1])
      const ours = query.get('state') === state
      response.writeHead(ours ? 200 : 400, { 'content-type': 'text/plain', connection: 'close' })
      response.end(
        ours ? 'You can close this page and return to Flowjig.' : 'This is not the sign-in that Flowjig began.',
      )
      if (ours) resolve(query)
    })
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return { server, returned, redirectUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback` }
}

/** The authorization code flow, with PKCE. An earlier sign-in stays until this one has succeeded. */
export async function signIn(context: Context, name: string, target: Entry): Promise<void> {
  const { url: serverUrl, headers, oauth } = target
  if (!serverUrl?.startsWith('http')) throw new GuardError(`${name} is not reached over HTTP, so it has no sign-in.`)
  const state = randomUUID()
  const { server, returned, redirectUrl } = await listenForReturn(oauth?.callbackPort ?? 0, state)
  const fresh: SignIn = { redirectUrl }
  const store = { read: () => fresh, write: (next: SignIn) => void Object.assign(fresh, next) }
  const provider = {
    ...providerFor(target, store, (url) => context.progress(`Open this address to sign in to ${name}:\n${url}`)),
    state: () => state,
  }
  try {
    const challenge = await fetch(serverUrl, { headers, signal: context.signal, redirect: 'manual' })
    await challenge.body?.cancel()
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge)
    const flow = { serverUrl, resourceMetadataUrl, scope: oauth?.scope ?? scope }
    await auth(provider, flow)
    const query = await withDeadline(signInMs, context.signal, (signal) => abortable(returned, signal))
    const authorizationCode = query.get('code')
    if (!authorizationCode)
      throw new Error(query.get('error_description') ?? query.get('error') ?? 'No code came back.')
    await auth(provider, { ...flow, authorizationCode, iss: query.get('iss') ?? undefined })
    keptFile<SignIn>(context, name, 'oauth', serverUrl).write(fresh)
  } catch (cause) {
    throw new FlowjigError('failed', `The sign-in to ${name} failed: ${messageOf(cause)}`, { cause })
  } finally {
    server.close()
  }
}
