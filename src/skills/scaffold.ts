import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { stringify } from 'yaml'
import { FlowjigError, GuardError } from '../core/errors.ts'
import type { Scope } from '../core/services.ts'
import { writeFile } from '../platform/files.ts'
import { skillsChanged } from './library.ts'
import { isValidName } from './names.ts'
import { projectSkillsFolder } from './places.ts'

const outline = `## Steps

TODO: what to do, in order, with the exact commands.

## Traps

TODO: what goes wrong for someone who does the obvious thing.

## Done when

TODO: the evidence that ends the work.
`

export function scaffold(scope: Scope, input: { name: string; description?: string; dir?: string }): string {
  const { name, description = 'TODO: what it does and when to use it, in the words of a request.', dir } = input
  if (!isValidName(name)) throw new GuardError('A name is 1 to 64 lower-case letters, digits and single hyphens.')
  const file = join(resolve(dir ?? projectSkillsFolder()), name, 'SKILL.md')
  if (existsSync(file)) throw new FlowjigError('conflict', `${file} already exists.`)
  writeFile(file, `---\n${stringify({ name, description }, { lineWidth: 0 })}---\n\n# ${name}\n\n${outline}`)
  skillsChanged(scope)
  return file
}
