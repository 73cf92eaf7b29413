import { dirname, resolve } from 'node:path'
import { z } from 'zod'
import { FlowjigError, GuardError, messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { repositoryOf } from '../../platform/fetch-folder.ts'
import { readText } from '../../platform/files.ts'
import { installedPacks } from '../../platform/packs.ts'
import { SearchIndex } from '../../platform/search.ts'
import { redactText } from '../../platform/secrets.ts'
import { timeLimit } from '../../platform/time-limit.ts'
import { readDocument } from './manifest.ts'
import { type Listed, listedShape, packSettings } from './shapes.ts'

const maxBytes = 4 * 2 ** 20
const seconds = 20

const isUrl = (list: string) => /^https?:\/\//i.test(list)

/** A private list's address may carry its key. */
const labelOf = (list: string) => (isUrl(list) ? list.replace(/\?.*|(?<=\/\/)[^/]*@/g, '') : list)

async function download(url: string, { signal }: Context): Promise<string> {
  const response = await fetch(url, { signal: timeLimit(seconds * 1000, signal) })
  if (!response.ok) throw new Error(`It answered ${response.status}.`)
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk)
    size += chunk.length
    if (size > maxBytes) break
  }
  return Buffer.concat(chunks).toString()
}

function entryOf(value: unknown, list: string): Listed {
  const { data: entry, error } = listedShape.safeParse(value)
  if (error) throw new Error(`${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`)
  const url = repositoryOf(entry.source)?.url
  if (isUrl(list) && (!url || url.startsWith('file:'))) throw new Error('A list on the web may name only git URLs.')
  return url ? entry : { ...entry, source: resolve(dirname(list), entry.source) }
}

/** What the lists hold. A faulty entry costs only itself, and a list that cannot be read only its own entries. */
async function readLists(context: Context) {
  const { packLists } = context.use(packSettings)
  if (packLists.length === 0) {
    throw new GuardError(
      'No list of packs is set. Name a file or URL in "packLists" in config.json, or FLOWJIG_PACK_LISTS.',
    )
  }
  const results = packLists.map(async (list) => {
    const result = { packs: [] as Listed[], skipped: [] as string[], unread: [] as string[] }
    try {
      const text = isUrl(list) ? await download(list, context) : readText(list)
      if (Buffer.byteLength(text) > maxBytes) throw new Error(`A list is at most ${maxBytes / 2 ** 20} MiB.`)
      for (const [at, value] of readDocument(text, z.object({ packs: z.array(z.unknown()) })).packs.entries()) {
        try {
          result.packs.push(entryOf(value, list))
        } catch (error) {
          result.skipped.push(`Entry ${at + 1} of ${labelOf(list)} was passed over. ${messageOf(error)}`)
        }
      }
    } catch (error) {
      const reason = messageOf(error instanceof TypeError ? (error.cause ?? error) : error)
      result.unread.push(redactText(`The list ${list} cannot be read: ${reason}`.replaceAll(list, labelOf(list))))
    }
    return result
  })
  const all = await Promise.all(results)
  return {
    packs: all.flatMap(({ packs }) => packs),
    skipped: all.flatMap(({ skipped }) => skipped),
    unread: all.flatMap(({ unread }) => unread),
  }
}

export async function searchPacks({ query, limit }: { query?: string; limit: number }, context: Context) {
  const { packs, skipped, unread } = await readLists(context)
  let found = packs
  if (query?.trim()) {
    const index = new SearchIndex({ name: 3, tags: 2, description: 1 })
    for (const [at, { name, tags, description }] of packs.entries()) index.add(String(at), { name, tags, description })
    found = index.search(query, { limit: packs.length }).map(({ id }) => packs[Number(id)] as Listed)
  }
  const installed = installedPacks(context)
  return {
    total: found.length,
    packs: found
      .slice(0, limit)
      .map((pack) => ({ ...pack, source: redactText(pack.source), installed: installed.has(pack.name) })),
    problems: [...unread, ...skipped.slice(0, 20)],
  }
}

/** It takes every list, so that one which is down cannot leave its names to another. */
export async function listedAs(name: string, context: Context): Promise<Listed> {
  const { packs, unread } = await readLists(context)
  if (unread.length > 0) throw new FlowjigError('unavailable', unread.join('\n'))
  const named = packs.filter((pack) => pack.name === name)
  const sources = [...new Set(named.map(({ source }) => redactText(source)))]
  if (sources.length > 1) {
    throw new FlowjigError(
      'conflict',
      `Several packs are listed as ${name}. Give the source of one: ${sources.join(', ')}.`,
    )
  }
  const entry = named.find(({ digest }) => digest) ?? named[0]
  if (!entry) throw new FlowjigError('not-found', `No list has a pack ${name}. See \`flowjig pack search\`.`)
  return entry
}
