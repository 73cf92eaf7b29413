import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, extname, join, parse, resolve } from 'node:path'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { upstreams } from '../../gateway/service.ts'
import { savedWithCalled } from '../../macros/check/check.ts'
import { macroFiles } from '../../macros/files.ts'
import { yamlStyle } from '../../macros/read.ts'
import { readConfig } from '../../platform/config.ts'
import { withoutFence } from '../../platform/fence.ts'
import { readText, readTextIfAny, writeFile } from '../../platform/files.ts'
import { isPlaceholder, isSecretKey } from '../../platform/secrets.ts'
import { parseBounded } from '../../platform/yaml.ts'
import { filesOf, locate } from '../../skills/files.ts'
import { skillNamed } from '../../skills/library.ts'
import { slug } from '../../skills/names.ts'
import { loadCatalog } from '../../workflows/catalog/load.ts'
import { requireWorkflow } from '../../workflows/draft/read.ts'
import { writeDraft } from '../../workflows/draft/write.ts'
import { type Contents, checkSize, draftText, manifestFile, type PackFile, readContents, textOf } from './contents.ts'
import { formatVersion } from './manifest.ts'
import { needsOf } from './needs.ts'
import { openPack } from './pack.ts'
import { reviewOf } from './review.ts'
import type { Review } from './shapes.ts'
import { lines } from './text.ts'

interface Request {
  folder: string
  name?: string
  description?: string
  version?: string
  macro?: string[]
  draft?: string[]
  skill?: string[]
  force?: boolean
}

const fileOf = (text: string): PackFile => ({ bytes: Buffer.from(text) })

/** A macro comes with those that it calls, and an export of n8n's without its pinned data and credential ids. */
async function gather({ macro = [], draft = [], skill = [] }: Request, context: Context): Promise<Contents> {
  const gathered: Contents = new Map()
  const files = context.use(macroFiles)
  for (const id of macro) {
    const called = savedWithCalled(id, files.get(id).macro ?? { steps: [] }, context)
    for (const name of Object.keys(called)) {
      const { path, text } = files.get(name)
      gathered.set(`macros/${name}${extname(path)}`, fileOf(text))
    }
  }
  for (const path of draft) {
    const name = `drafts/${slug(parse(path).name)}`
    if (gathered.has(`${name}.yaml`)) throw new GuardError(`Two drafts would be ${name}.yaml. Rename one.`)
    const text = draftText(readText(path))
    const isDraft = /\.ya?ml$/i.test(path)
    const written = isDraft ? text : writeDraft(await requireWorkflow(context, text), await loadCatalog(context))
    gathered.set(`${name}.yaml`, fileOf(written))
    const cases = readTextIfAny(path.replace(/(\.\w+)?$/, '.cases.yaml'))
    if (cases) gathered.set(`${name}.cases.yaml`, fileOf(cases))
  }
  for (const wanted of skill) {
    const { name, file } = await skillNamed(context, wanted)
    const own = filesOf(file)
    checkSize(own.length, sum(own.map(({ size }) => size)))
    for (const { path } of own) {
      const real = locate(file, path) as string
      gathered.set(`skills/${name}/${path}`, { bytes: readFileSync(real), executable: (statSync(real).mode & 64) > 0 })
    }
  }
  return gathered
}

const sum = (numbers: number[]) => numbers.reduce((all, each) => all + each, 0)

/** The values of this machine's own keys, which need have no form that gives them away. */
function ownSecrets(value: unknown, key = ''): { key: string; secret: string }[] {
  if (typeof value === 'object' && value !== null) {
    const keyOf = (name: string) => (Array.isArray(value) ? String(value[Number(name) - 1] ?? '') : name)
    return Object.entries(value).flatMap(([name, item]) => ownSecrets(item, keyOf(name)))
  }
  const secret = String(value).replace(/^(Bearer|Basic) /, '')
  // The shell's PWD is no password, and a password such as "postgres" is also an ordinary word.
  const isTelling = key !== 'PWD' && !/^(.{0,7}|[a-z]{0,11})$/i.test(secret) && !isPlaceholder(secret)
  return isSecretKey(key) && isTelling ? [{ key, secret }] : []
}

function refuseOwnSecrets(contents: Contents, context: Context): void {
  const found = ownSecrets([readConfig(context), { ...context.options, logger: undefined }, process.env]).flatMap(
    ({ key, secret }) =>
      [...contents].flatMap(([path, { bytes }]) =>
        bytes.includes(secret) ? `${path} holds the value of your ${key}.` : [],
      ),
  )
  if (found.length > 0) throw new FlowjigError('invalid', lines(['The pack is refused:', ...found]))
}

/** The names, never the values, of the keys that an upstream's entry has here. */
async function credentialsOf(name: string, context: Context): Promise<string[]> {
  const entry = (await context.use(upstreams)).configured.get(name)?.upstream?.entry
  return [...Object.keys({ ...entry?.env, ...entry?.headers }).filter(isSecretKey), ...(entry?.oauth ? ['OAuth'] : [])]
}

/** Makes a pack, or adds to and checks the one that is there. Nothing is written until all of it has passed. */
export async function makePack(request: Request, context: Context): Promise<Review> {
  const folder = resolve(request.folder)
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) throw new GuardError(`${folder} is a file, not a folder.`)
  const there: Contents = existsSync(folder) ? readContents(folder) : new Map()
  const gathered = await gather(request, context)
  const differs = ([path, { bytes }]: [string, PackFile]) => !there.get(path)?.bytes.equals(bytes)
  const replaced = [...gathered].filter((file) => there.has(file[0]) && differs(file)).map(([path]) => path)
  if (replaced.length > 0 && !request.force) {
    throw new FlowjigError('conflict', `${folder} has another ${replaced.join(', ')}. Replace it with --force.`)
  }

  const { name, description, version } = request
  const old = there.get(manifestFile)
  if (!old && !description) throw new GuardError('Say what the pack is for, with --description.')
  const start = old
    ? withoutFence(textOf(old)).trimStart()
    : `format: ${formatVersion}\nname: ${slug(basename(folder))}\n`
  const manifest = parseBounded(start, manifestFile, { schema: 'failsafe' })
  const assemble = () => {
    const edited = manifest.errors.length > 0 ? undefined : manifest.toString(yamlStyle)
    if (edited) gathered.set(manifestFile, fileOf(edited))
    const contents = new Map([...there, ...gathered])
    checkSize(contents.size, sum([...contents.values()].map(({ bytes }) => bytes.length)))
    refuseOwnSecrets(contents, context)
    return openPack(contents, context)
  }
  for (const [key, value] of Object.entries({ name, version, description })) if (value) manifest.set(key, value)
  let pack = await assemble()
  for (const { name } of (await needsOf(pack, context)).upstreams) {
    const credentials = await credentialsOf(name, context)
    if (credentials.length === 0 || manifest.hasIn(['upstreams', name])) continue
    manifest.setIn(['upstreams', name], { credentials })
    pack = await assemble()
  }

  for (const [path, { bytes, executable }] of [...gathered].filter(differs)) {
    writeFile(join(folder, path), bytes, executable ? { mode: 0o755 } : undefined)
  }
  // Its maker has these very macros and skills, which is no news.
  const review = await reviewOf({ ...pack, source: folder }, context)
  return { ...review, conflicts: [], notes: review.notes.filter((note) => !note.startsWith('Your own')) }
}
