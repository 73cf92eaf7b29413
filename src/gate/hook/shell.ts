import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** One simple command of a shell line. */
export interface Step {
  /** Without its folder or extension, in lower case. */
  program: string
  /** The program as it was typed, then its arguments. */
  words: string[]
  redirects: string[]
  cwd: string
}

const token =
  /#[^\n]*|\d*[<>]&[\d-]+|[\d&]?>[>|]?|<+|[;&|()\n`]|(?:"(?:\\.|[^"\\])*"?|'[^']*'?|\\.|[^\s;&|()<>`"'\\])+/gs
const wrapper = /^(\w+=.*|sudo|env|time|nohup|nice|exec|xargs|then|do|else|if|while|!|\{|-.*)$/s
/** A path that starts with a variable could be anywhere, so it is taken to be outside the project. */
const variable = /^[$%]/
const shells = /^(sh|bash|zsh|dash|script|pwsh|powershell|cmd)$/

/** Backslashes that escape nothing stay, as they are a Windows path's. */
const unquoted = (word: string) =>
  word.replace(/"((?:\\.|[^"\\])*)"?|'([^']*)'?|\\([ ()&;])/gs, (_, double, single, escaped) =>
    double === undefined ? (single ?? escaped) : double.replace(/\\(["\\])/g, '$1'),
  )

/** A here-document's text is data. */
function withoutDocuments(line: string): string {
  let end: string | undefined
  const kept = line.split('\n').filter((each) => {
    const inside = end !== undefined
    if (!inside) end = each.match(/(?<!<)<<-?\s*["'\\]?([A-Za-z_]\w*)/)?.[1]
    else if (each.trim() === end) end = undefined
    return !inside
  })
  return kept.join('\n')
}

export const pathFrom = (cwd: string, word: string): string => resolve(cwd, word.replace(/^~(?=$|[/\\])/, homedir()))

/** Splits a line as sh would, near enough: it finds what a hasty agent does, and the stop hook finds the rest. */
export function stepsOf(line: string, start: string, depth = 0): Step[] {
  const steps: Step[] = []
  let [cwd, words, redirects, previous] = [start, [] as string[], [] as string[], '']
  const text = withoutDocuments(line).replace(/\\\n|\[\[ .{0,200}? \]\]|\(\(.{0,200}?\)\)/g, ' ')
  for (const part of [...(text.match(token) ?? []), ';']) {
    if (/^[;&|()\n`]$/.test(part)) {
      const first = words.findIndex((word) => !wrapper.test(word))
      words = first < 0 ? [] : words.slice(first)
      const program = (words[0] ?? '').replace(/^.*[/\\]|\.(exe|cmd)$/gis, '').toLowerCase()
      steps.push({ program, words, redirects, cwd })
      const script = words[words.findIndex((word) => /^(-\w*c|-command|\/c)$/i.test(word)) + 1]
      if (shells.test(program) && script !== words[0] && script && depth < 4)
        steps.push(...stepsOf(script, cwd, depth + 1))
      if (program === 'cd' && words[1]) cwd = pathFrom(cwd, variable.test(words[1]) ? '/' : words[1])
      words = []
      redirects = []
    } else if (/^[\d&]?>[>|]?$/.test(previous)) redirects.push(unquoted(part))
    else if (!/^(#|[\d&]?[<>])/.test(part) && !/^<+$/.test(previous)) words.push(unquoted(part))
    previous = part
  }
  return steps
}

const writesEach =
  /^(rm|rmdir|mv|touch|mkdir|tee|unlink|del|move|ren|(remove|move|rename|new)-item|(set|add)-content|out-file)$/
const writesLast = /^(cp|ln|install|rsync|truncate|chmod|copy|copy-item)$/
const gitWrites = /^(am|apply|checkout|cherry-pick|clean|merge|mv|pull|rebase|reset|restore|revert|rm|stash|switch)$/

/** Git's subcommand and its arguments, if the step would change the working tree. */
export function gitChange({ program, words }: Step): string[] | undefined {
  if (program !== 'git') return undefined
  const at = words.findIndex(
    (word, index) => index > 0 && !word.startsWith('-') && !/^-c$/i.test(words[index - 1] ?? ''),
  )
  const rest = words.slice(at)
  const looks = /^stash (list|show)|^clean -\w*n|^(checkout|switch) -[bc] \S+$| --(dry-run|check|help)\b/
  const unstages = /^(reset(?!.* --(hard|merge|keep))|restore(?=.* (--staged|-S)\b)(?!.* (--worktree|-W)))/
  const line = rest.join(' ')
  return gitWrites.test(rest[0] ?? '') && !looks.test(line) && !unstages.test(line) ? rest : undefined
}

function targetsOf(step: Step): string[] {
  const { program, words } = step
  const operands = words.slice(1).filter((word) => !word.startsWith('-'))
  const has = (flag: RegExp) => words.slice(1).some((word) => flag.test(word))
  if (writesEach.test(program)) return operands.length > 0 || program === 'tee' ? operands : ['.']
  if (writesLast.test(program)) return operands.slice(-1)
  if (/^(sed|perl)$/.test(program) && has(/^(-[Enprs0]*i|--in-place)/))
    return operands.length > 1 ? operands.slice(-1) : ['.']
  if (gitChange(step)) return [words[1] === '-C' ? (words[2] ?? '.') : '.']
  const changes =
    /^(patch|apply_patch)$/.test(program) ||
    (program === 'find' && has(/^-delete$/)) ||
    (/^(npm|pnpm|yarn|bun|cargo|uv|poetry)$/.test(program) &&
      !has(/^(-g|--global)$/) &&
      /^(add|remove|uninstall|i|install) ./.test(operands.join(' '))) ||
    (/^(psql|mysql|mariadb|sqlite3)$/.test(program) &&
      has(/(^|;)\s*(drop|delete|truncate|alter|update|insert|create)\s/i))
  return changes ? ['.'] : []
}

/** The paths that a step plainly writes. */
export const writtenBy = (step: Step): string[] =>
  [...step.redirects, ...targetsOf(step)]
    .filter((path) => !variable.test(path) && !/^nul$/i.test(path))
    .map((path) => pathFrom(step.cwd, path))
