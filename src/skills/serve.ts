import { extname } from 'node:path'
import { stringify } from 'yaml'
import type { Contents } from '../core/capability.ts'
import { FlowjigError } from '../core/errors.ts'
import { sha256 } from '../platform/digest.ts'
import { excess, filesOf, readBundled } from './files.ts'
import { isValidName } from './names.ts'
import { isText } from './page.ts'
import { readSkill } from './parse.ts'
import { skillUri } from './resources.ts'
import type { Skill } from './shelf.ts'

const types: Record<string, string> = {
  '.md': 'text/markdown',
  '.json': 'application/json',
  '.html': 'text/html',
  '.csv': 'text/csv',
  '.py': 'text/x-python',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.pdf': 'application/pdf',
}

/** A SKILL.md as a strict host must get it: as written if that is valid, and otherwise repaired. */
function served(skill: Skill) {
  const { fields, body, faults } = readSkill(skill.file)
  const bytes = readBundled(skill, 'SKILL.md')
  if (faults.length === 0 && bytes[0] === '-'.charCodeAt(0)) return { frontmatter: fields, bytes }
  const frontmatter = { ...fields, name: skill.name, description: skill.description }
  return { frontmatter, bytes: Buffer.from(`---\n${stringify(frontmatter, { lineWidth: 0 })}---\n\n${body}\n`) }
}

const bytesOf = (skill: Skill, path: string) => (path === 'SKILL.md' ? served(skill).bytes : readBundled(skill, path))

export function contentsOf(skill: Skill, path: string): Contents & { mimeType: string } {
  const bytes = bytesOf(skill, path)
  const known = types[extname(path).toLowerCase()]
  if (isText(bytes)) return { mimeType: known ?? 'text/plain', text: bytes.toString() }
  return { mimeType: known ?? 'application/octet-stream', blob: bytes.toString('base64') }
}

/** A skill's entry in Skills over MCP. */
export function manifestOf(skill: Skill) {
  const files = filesOf(skill.file)
  const refusal = isValidName(skill.name) ? excess(files) : 'Its name is not plain lower-case ASCII.'
  if (refusal) throw new FlowjigError('not-found', `Skills over MCP cannot serve ${skill.name}. ${refusal}`)
  const resources = files.map(({ path }) => {
    const bytes = bytesOf(skill, path)
    const digest = `sha256:${sha256(bytes)}`
    return { uri: skillUri(skill.name, path), digest, size: bytes.length }
  })
  return { uri: skillUri(skill.name), frontmatter: served(skill).frontmatter, resources }
}
