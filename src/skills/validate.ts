import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { FlowjigError, messageOf } from '../core/errors.ts'
import type { Context } from '../core/operation.ts'
import { isInside } from '../platform/inside.ts'
import { excess, filesOf, locate } from './files.ts'
import { library, skillNamed } from './library.ts'
import { estimateTokens } from './page.ts'
import { isMap, type ParsedSkill, readSkill } from './parse.ts'
import { scan } from './scan.ts'
import type { Problem } from './schemas.ts'

type Finding = [Problem['severity'], string]

function* formatFindings({ fields, faults, body }: ParsedSkill): Generator<Finding> {
  for (const fault of faults) yield ['error', fault]
  const { compatibility = ' ', metadata = {}, 'allowed-tools': tools = '' } = fields
  if (typeof compatibility !== 'string' || !/^.{1,500}$/s.test(compatibility)) {
    yield ['error', 'compatibility must be text of 1 to 500 characters.']
  }
  if (!isMap(metadata) || Object.values(metadata).some((value) => typeof value !== 'string')) {
    yield ['warning', 'metadata should map each key to text. Quote numbers, and write lists as one line.']
  }
  if (typeof tools !== 'string') yield ['warning', 'allowed-tools should be one line of names with spaces between.']
  if (!body) yield ['warning', 'There are no instructions after the front matter.']
  if (/^TODO:/m.test(`${fields.description}\n${body}`)) yield ['warning', 'A TODO is still to be filled in.']
  const [lines, tokens] = [body.split('\n').length, estimateTokens(body)]
  // The estimate errs high, by about a third on prose.
  if (lines > 500 || tokens > 6500) {
    yield ['warning', `It is over the advised 500 lines or 5,000 tokens. Move details to files that it links to.`]
  }
}

/** The relative paths that a Markdown text links to, outside its code. */
function linksOf(markdown: string): string[] {
  const prose = markdown.replace(/^ *(`{3,}|~{3,}).*?(?:^ *\1|(?!.))|`[^`\n]*`/gms, '')
  const targets = prose.matchAll(/\]\( *(?:<([^>\n]{1,500})>|([^\s)]{1,500}))|^ {0,3}\[[^\]^\n]{1,200}\]: *(\S+)/gm)
  return [...targets]
    .map((match) => (match[1] ?? match[2] ?? match[3] ?? '').replace(/[#?].*/, ''))
    .filter((target) => target && !/^([a-z][a-z\d+.-]*:|\/\/)|[{$]/i.test(target))
}

function* linkFindings(file: string, body: string): Generator<Finding> {
  for (const link of new Set(linksOf(body))) {
    const path = link.replace(/(%[\da-f]{2})+/gi, (escaped) =>
      Buffer.from(escaped.replaceAll('%', ''), 'hex').toString(),
    )
    if (locate(file, path)) continue
    const target = resolve(dirname(file), path)
    if (isInside(dirname(file), target) && !existsSync(target)) yield ['error', `The link to ${link} is broken.`]
    else yield ['warning', `The link to ${link} leaves the skill's files, so it breaks once the skill is installed.`]
  }
}

function* findings(file: string): Generator<Finding> {
  try {
    const skill = readSkill(file)
    if (!file.endsWith('SKILL.md')) yield ['error', 'The file must be named SKILL.md, in that letter case.']
    if (readFileSync(file)[0] === 0xef) yield ['warning', 'It starts with a byte order mark, so Gemini CLI skips it.']
    yield* formatFindings(skill)
    yield* linkFindings(file, skill.body)
    const tooLarge = excess(filesOf(file))
    if (tooLarge) yield ['error', tooLarge]
  } catch (error) {
    yield ['error', messageOf(error)]
  }
}

async function filesToCheck(context: Context, { name, path }: { name?: string; path?: string }) {
  if (name) return { files: [(await skillNamed(context, name)).file], problems: [] }
  if (!path) {
    const { skills, problems } = await library(context, { fresh: true })
    const files = new Set([...skills.values()].map(({ file }) => file))
    return { files: [...files], problems: problems.filter(({ path }) => !files.has(path)) }
  }
  if (!existsSync(path)) throw new FlowjigError('not-found', `There is no file or folder ${path}.`)
  const { found, problems } = scan(statSync(path).isDirectory() ? path : dirname(path))
  const files = found
    .map(({ file }) => file)
    .filter((file) => statSync(path).isDirectory() || file === realpathSync(path))
  if (files.length + problems.length === 0) throw new FlowjigError('not-found', `There is no SKILL.md at ${path}.`)
  return { files, problems }
}

export async function validateSkills(context: Context, target: { name?: string; path?: string }) {
  const { files, problems: earlier } = await filesToCheck(context, target)
  const found = files.flatMap((path) => [...findings(path)].map(([severity, message]) => ({ path, severity, message })))
  const problems = [...earlier, ...found]
  return { valid: problems.every(({ severity }) => severity !== 'error'), checked: files.length, problems }
}
