import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import spawn from 'cross-spawn'

/** A project of a new user's, with a home of its own and Flowjig as its one dependency. */
export class Installed {
  readonly project: string
  readonly env: Record<string, string>

  /** `node` is the Node to run on, and its folder's npm installs. `more` outranks the empty home. */
  constructor(root: string, node: string, more: NodeJS.ProcessEnv) {
    const home = join(root, 'home')
    this.project = join(root, 'a project')
    for (const folder of [home, this.project]) mkdirSync(folder, { recursive: true })
    const kept = Object.entries(process.env).filter(
      ([name]) => !/^(FLOWJIG_|XDG_|npm_(?!config_registry)|path$)/i.test(name),
    )
    this.env = {
      ...Object.fromEntries(kept),
      ...Object.fromEntries(['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA'].map((name) => [name, home])),
      PATH: [dirname(node), process.env.PATH].join(delimiter),
      // npm must still find its registry.
      npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
      ...more,
    } as Record<string, string>
    this.write('package.json', '{"private": true, "type": "module"}')
  }

  write(name: string, content: string): void {
    writeFileSync(join(this.project, name), content)
  }

  /** The link that npm made for a command. */
  bin(name: string): string {
    return join(this.project, 'node_modules', '.bin', name)
  }

  start(command: string, args: string[]) {
    return spawn(command, args, { cwd: this.project, env: this.env }) as ChildProcessWithoutNullStreams
  }

  /** Gives what it printed, and throws if it failed. */
  async run(command: string, args: string[], input = ''): Promise<string> {
    const child = this.start(command, args)
    child.stdin.end(input)
    const [output, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    if (status !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${status}:\n${output}${errors}`)
    return output
  }

  async flowjig(...args: string[]) {
    return JSON.parse(await this.run(this.bin('flowjig'), [...args, '--json']))
  }

  async install(spec: string): Promise<void> {
    await this.run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', spec])
  }
}
