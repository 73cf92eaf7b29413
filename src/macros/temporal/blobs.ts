import { readdir, readFile, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { AwsClient } from 'aws4fetch'
import { FlowjigError, GuardError, messageOf } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { writeFileAsync } from '../../platform/files.ts'
import { temporalSettings } from '../settings.ts'

/** Text by name, where a read sees every write that has ended. Names are letters, digits, `-` and `/`. */
export interface Blobs {
  get(name: string): Promise<string | undefined>
  put(name: string, text: string): Promise<void>
  /** The names directly in a folder, sorted. */
  list(folder: string): Promise<string[]>
  remove(name: string): Promise<void>
  removeFolder(folder: string): Promise<void>
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error
}

const inFolder = (root: string): Blobs => ({
  get: (name) => readFile(join(root, name), 'utf8').catch(unlessMissing),
  put: (name, text) => writeFileAsync(join(root, name), text, 0o660),
  // A name with a dot is a write that has not ended.
  list: async (folder) =>
    ((await readdir(join(root, folder)).catch(unlessMissing)) ?? []).filter((name) => !name.includes('.')).sort(),
  remove: (name) => rm(join(root, name), { force: true }),
  removeFolder: (folder) => rm(join(root, folder), { recursive: true, force: true }),
})

const tagged = (xml: string, tag: string) =>
  [...xml.matchAll(new RegExp(`<${tag}>([^<]*)</${tag}>`, 'g'))].map(([, text = '']) => text)

function inBucket(bucket: string, prefix: string, scope: Scope): Blobs {
  const { runStoreEndpoint, runStoreRegion: region, ...keys } = scope.use(temporalSettings)
  const { runStoreKeyId: accessKeyId, runStoreSecretKey: secretAccessKey, runStoreSessionToken: sessionToken } = keys
  if (!accessKeyId || !secretAccessKey)
    throw new GuardError('A run store in S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.')
  const client = new AwsClient({ accessKeyId, secretAccessKey, sessionToken, region, service: 's3', retries: 4 })
  const base = `${runStoreEndpoint?.replace(/\/$/, '') ?? `https://s3.${region}.amazonaws.com`}/${bucket}`

  async function request(method: string, path: string, body?: string): Promise<string | undefined> {
    const fault = (reason: string) => new FlowjigError('unavailable', `The run store at ${base} ${reason}`)
    const response = await client
      .fetch(base + path, { method, body, signal: AbortSignal.timeout(120_000) })
      .catch((error) => {
        throw fault(`cannot be reached: ${messageOf(error.cause ?? error)}`)
      })
    const text = await response.text()
    if (response.ok) return text
    const [code = ''] = tagged(text, 'Code')
    if (code === 'NoSuchKey') return undefined
    throw fault(`answered ${response.status} ${code}: ${tagged(text, 'Message')}`)
  }

  const list = async (folder: string) => {
    const names: string[] = []
    const query = new URLSearchParams({ 'list-type': '2', prefix: `${prefix}${folder}/` })
    for (;;) {
      const page = (await request('GET', `?${query}`)) ?? ''
      names.push(...tagged(page, 'Key').map((key) => key.slice(`${prefix}${folder}/`.length)))
      const [next] = tagged(page, 'NextContinuationToken')
      if (!next || tagged(page, 'IsTruncated')[0] !== 'true') return names.sort()
      query.set('continuation-token', next)
    }
  }
  const remove = async (name: string) => void (await request('DELETE', `/${prefix}${name}`))
  return {
    get: (name) => request('GET', `/${prefix}${name}`),
    put: async (name, text) => void (await request('PUT', `/${prefix}${name}`, text)),
    list,
    remove,
    async removeFolder(folder) {
      for (const name of await list(folder)) await remove(`${folder}/${name}`)
    },
  }
}

/** This workspace's part of the store that workers share. */
export function sharedBlobs(scope: Scope): Blobs {
  const { runStore } = scope.use(temporalSettings)
  if (!runStore)
    throw new GuardError('Runs on Temporal need runStore: a folder or s3://bucket/prefix that every worker reaches.')
  if (!/^\w+:\/\//.test(runStore)) return inFolder(resolve(runStore, scope.workspace))
  const [, bucket, prefix] = /^s3:\/\/([\w.-]+)\/?([\w./-]*?)\/?$/.exec(runStore) ?? []
  if (!bucket)
    throw new GuardError(
      `runStore is a folder, or s3://bucket/prefix with letters, digits and "._-/". It is ${runStore}.`,
    )
  return inBucket(bucket, `${prefix ? `${prefix}/` : ''}${scope.workspace}/`, scope)
}
