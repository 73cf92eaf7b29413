import { readdirSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { stepsOf } from '../../src/gate/hook/shell.ts'
import { packageFolder } from '../../src/platform/package.ts'

const fence = /^ *```(\w*)\n(.*?)^ *```$/gms

export const spansOf = (text: string) => [...text.matchAll(/`([^`]+)`/g)].map(([, span]) => span.replace(/\s+/g, ' '))

/** The `flowjig` commands in shell text. `words` follow the name. */
export const commandsIn = (script: string) =>
  stepsOf(script, packageFolder)
    .filter(({ program }) => program === 'flowjig')
    .map(({ words, redirects }) => ({ line: words.join(' '), words: words.slice(1), into: redirects[0] }))

export function pageOf(path: string, text = readFileSync(join(packageFolder, path), 'utf8')) {
  const blocks = [...text.matchAll(fence)].map(([, language, code]) => ({ language, code }))
  const codeIn = (language: string) => blocks.filter((block) => block.language === language).map(({ code }) => code)
  const typed = ({ language, code }) => {
    if (language === 'console') return code.match(/(?<=^\$ ).*/gm).join('\n')
    return ['sh', 'bash'].includes(language) ? code : ''
  }
  return { path, prose: text.replace(fence, ''), codeIn, commands: blocks.map(typed).flatMap(commandsIn) }
}

const markdownIn = (folder: string) =>
  readdirSync(join(packageFolder, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name.replaceAll(sep, '/')}`)

/** The pages that are written by hand. */
export const manual = ['README.md', ...markdownIn('docs')]
  .filter((path) => !path.startsWith('docs/reference/'))
  .map((path) => pageOf(path))

/** The skills that teach Flowjig itself. */
export const ownSkills = markdownIn('skills/flowjig').map((path) => pageOf(path))
