import { parse as parseToml } from 'smol-toml'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import { insert, type JsonPath, lineEndOf, remove, set, valueAt } from './jsonc.ts'

/** One thing that `init` puts in a file. An empty text stands for no file. */
export interface Part {
  file: string
  kind: 'rules' | 'server' | 'hooks'
  add(text: string): string
  remove(text: string): string
}

/** How a host starts Flowjig. */
export interface Launch {
  cli: string
  hook: string
  home: string
}

/** Names the file in whatever goes wrong with its text. */
export function about<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (cause) {
    if (cause instanceof FlowjigError) throw cause
    throw new FlowjigError('invalid', `Cannot edit ${file}: ${messageOf(cause)}. No file was changed.`, { cause })
  }
}

const withLineEnds = (block: string, text: string) => block.replaceAll('\n', lineEndOf(text))

function append(text: string, block: string): string {
  return text + withLineEnds(`${text && '\n'}${block}\n`, text)
}

/** The inverse of `append`, which also holds when the user has since written below the block. */
function cut(text: string, { index, 0: block }: RegExpExecArray): string {
  const [before, after] = [text.slice(0, index), text.slice(index + block.length).replace(/^\r?\n/, '')]
  return (after === '' || /\n\r?\n$/.test(before) ? before.replace(/\r?\n$/, '') : before) + after
}

const markers = {
  start: '<!-- flowjig:start (written by `flowjig init`; put your own rules outside this block) -->',
  end: '<!-- flowjig:end -->',
}

function rulesIn(text: string): RegExpExecArray | null {
  const starts = text.match(/^<!-- flowjig:start\b/gm)?.length ?? 0
  const block = /^<!-- flowjig:start\b.*?^<!-- flowjig:end -->/ms.exec(text)
  if (starts > (block ? 1 : 0)) throw new Error(`it needs one “flowjig:start” line, then one “${markers.end}”`)
  return block
}

export function withoutRules(text: string): string {
  const found = rulesIn(text)
  return found ? cut(text, found) : text
}

export const rulesPart = (file: string, rules: string): Part => ({
  file,
  kind: 'rules',
  add(text) {
    const block = `${markers.start}\n${rules}\n${markers.end}`
    const found = rulesIn(text)
    return found ? text.replace(found[0], () => withLineEnds(block, text)) : append(text, block)
  },
  remove: withoutRules,
})

const stamp = 'Written by `flowjig init`'

/** A file that is all Flowjig's. `content` gets the words that mark it so. */
export const wholeFile = (file: string, kind: Part['kind'], content: (stamp: string) => string): Part => ({
  file,
  kind,
  add(text) {
    if (text && !text.includes(stamp)) throw new Error('Flowjig did not write it; move it aside')
    return withLineEnds(content(stamp), text)
  },
  remove: (text) => (text.includes(stamp) ? '' : text),
})

function jsonPart(file: string, kind: Part['kind'], edits: Pick<Part, 'add' | 'remove'>, empty = '{\n}\n'): Part {
  return {
    file,
    kind,
    add: (text) => edits.add(text.trim() ? text : empty),
    remove(text) {
      const rest = text.trim() ? edits.remove(text) : text
      return rest !== text && rest === withLineEnds(empty, text) ? '' : rest
    },
  }
}

const isOurCli = (word: unknown) => /[/\\]dist[/\\]cli\.js$/.test(String(word))

/** An entry that the user wrote stays as it is, and so does whatever they added to Flowjig's. */
export function serverPart(
  file: string,
  at: JsonPath,
  entry: object,
  paths: [cli: JsonPath, home: JsonPath],
  launch: Launch,
) {
  const [cli, home] = paths.map((path) => [...at, ...path]) as typeof paths
  return jsonPart(file, 'server', {
    add(text) {
      if (valueAt(text, at) === undefined) return insert(text, at, entry)
      return isOurCli(valueAt(text, cli)) ? set(set(text, cli, launch.cli), home, launch.home) : text
    },
    remove: (text) => (isOurCli(valueAt(text, cli)) ? remove(text, at) : text),
  })
}

/** Where Flowjig's handler stands in an event's list, be that flat or in groups. */
function handlerPath(text: string, event: string): JsonPath | undefined {
  const isOurs = (handler: unknown) => /dist\/hook\.js["'] (claude|codex|gemini|cursor) /.test(Object(handler).command)
  const entries = valueAt(text, ['hooks', event])
  for (const [at, entry] of Array.isArray(entries) ? entries.entries() : []) {
    const within = Array.isArray(entry?.hooks) ? entry.hooks.findIndex(isOurs) : -1
    if (within >= 0) return ['hooks', event, at, 'hooks', within]
    if (isOurs(entry)) return ['hooks', event, at]
  }
  return undefined
}

export function hooksPart(file: string, command: string, entries: Record<string, object>, empty?: string): Part {
  const add = (text: string, [event, entry]: [string, object]) => {
    const path = handlerPath(text, event)
    return path ? set(text, [...path, 'command'], command) : insert(text, ['hooks', event, 0], entry)
  }
  const takeOut = (text: string, event: string) => {
    const path = handlerPath(text, event)
    if (!path) return text
    const shared = path.length > 3 && Object(valueAt(text, path.slice(0, -1))).length > 1
    return remove(text, shared ? path : path.slice(0, 3))
  }
  const edits = {
    add: (text: string) => Object.entries(entries).reduceRight(add, text),
    remove: (text: string) => Object.keys(entries).reduce(takeOut, text),
  }
  return jsonPart(file, 'hooks', edits, empty)
}

/** Codex adds tables of its own to this file, so the block is known by its lines and has no closing mark. */
export function codexServerPart(file: string, { cli, home }: Launch): Part {
  const block = [
    `# ${stamp}`,
    '[mcp_servers.flowjig]',
    'command = "node"',
    `args = [${JSON.stringify(cli)}, "mcp"]`,
    `env = { FLOWJIG_HOME = ${JSON.stringify(home)} }`,
    'tool_timeout_sec = 3600',
  ].join('\n')
  const ours =
    /^# Written by `flowjig init`\r?\n\[mcp_servers\.flowjig\]\r?\ncommand = "node"\r?\nargs = \["(?:\\.|[^"\\])*", "mcp"\]\r?\nenv = \{ FLOWJIG_HOME = "(?:\\.|[^"\\])*" \}\r?\ntool_timeout_sec = 3600$/m
  const entryIn = (text: string): object | undefined => Object(parseToml(text).mcp_servers).flowjig
  return {
    file,
    kind: 'server',
    add(text) {
      const added = entryIn(text) ? text.replace(ours, () => withLineEnds(block, text)) : append(text, block)
      // Where the user's servers are an inline table, TOML allows no more.
      entryIn(added)
      return added
    },
    remove(text) {
      const found = ours.exec(text)
      // Keys that the user added would otherwise fall to the table above.
      return found && Object.keys(entryIn(text) ?? {}).length === 4 ? cut(text, found) : text
    },
  }
}
