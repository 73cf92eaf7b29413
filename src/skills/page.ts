import { isUtf8 } from 'node:buffer'
import { dirname } from 'node:path'
import { FlowjigError, GuardError } from '../core/errors.ts'
import { filesOf, readBundled } from './files.ts'
import { isSkillFile, requestsFile } from './scan.ts'
import type { Skill } from './shelf.ts'

/** Each match is about one token of a current model's, and seldom more. */
const token = / ?[A-Z]?[a-z]{1,5}| ?[A-Z]{1,2}|\d{1,2}|\s{1,8}|./gsu

/** An emoji or a rare character can take a token for each of its four bytes. */
const costOf = (piece: string) => ((piece.codePointAt(0) ?? 0) > 0xffff ? 4 : 1)

export const estimateTokens = (text: string): number =>
  [...(text.match(token) ?? [])].reduce((sum, piece) => sum + costOf(piece), 0)

/** Where a page that starts at `offset` ends: within the budget, and after a whole line where that costs little. */
function pageEnd(text: string, offset: number, budget: number): number {
  let end = offset
  let spent = 0
  for (const [piece] of text.slice(offset).matchAll(token)) {
    spent += costOf(piece)
    if (spent > budget) break
    end += piece.length
  }
  const line = text.lastIndexOf('\n', end - 1) + 1
  return end < text.length && line > (offset + end) / 2 ? line : end
}

export const isText = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0)

const listedFiles = 30

export function pageOf(skill: Skill, { file = 'SKILL.md', offset = 0, maxTokens = 4000 }, remote?: boolean) {
  const bytes = readBundled(skill, file)
  if (!isText(bytes)) {
    throw new FlowjigError('invalid', `${file} is not text. Read it as the resource skill://${skill.name}/${file}.`)
  }
  const whole = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n')
  // Whoever asks for a skill has read its description.
  const text = isSkillFile(file) ? whole.replace(/^\s*--- *\n.*?\n--- *(\n+|$)/s, '') || skill.description : whole
  if (offset > text.length) throw new GuardError(`${file} ends at offset ${text.length}.`)
  const others =
    isSkillFile(file) && offset === 0
      ? filesOf(skill.file)
          .slice(1)
          .filter(({ path }) => path !== requestsFile)
      : []
  const files = others.map(({ path }) => path).slice(0, Math.min(listedFiles, maxTokens / 100))
  const folder = remote || others.length === 0 ? undefined : dirname(skill.file)
  const footer = 30 + estimateTokens(`${skill.name} ${file} ${files.join(', ')} ${folder ?? ''}`)
  const end = pageEnd(text, offset, Math.max(maxTokens - footer, maxTokens / 2))
  return {
    name: skill.name,
    file,
    content: text.slice(offset, end),
    nextOffset: end < text.length ? end : undefined,
    files,
    moreFiles: others.length - files.length,
    folder,
  }
}
