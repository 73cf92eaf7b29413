import { execFileSync } from 'node:child_process'
import { realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, folder } from './harness.ts'

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    stdio: 'pipe',
  }).toString()

export function repository(files) {
  const root = realpathSync(folder(files))
  git(root, 'init')
  git(root, 'add', '.')
  git(root, 'commit', '--allow-empty', '-m', 'Start')
  return root
}

/** A project whose one check passes once greeting.txt says hello, and a Flowjig that acts as the person. */
export function gated(files = {}) {
  const project = repository({
    'flowjig.json': JSON.stringify({ gate: { verify: ['node check.cjs'] } }),
    'check.cjs': `require('assert').match(require('fs').readFileSync('greeting.txt', 'utf8'), /hello/)`,
    'greeting.txt': 'goodbye\n',
    ...files,
  })
  const home = folder()
  const { invoke, context } = app({ home, skillSources: [] })
  const write = (name, text) => writeFileSync(join(project, name), text)
  const planned = async (plan = 'Say hello in greeting.txt.', request = 'Change the greeting') => {
    const { id } = await invoke('gate_start', { request, project })
    await invoke('gate_plan', { task: id, plan })
    return id
  }
  const approved = async (...args) => (await invoke('gate_approve', { task: await planned(...args) })).id
  const status = async (task) => (await invoke('gate_status', { task })).tasks[0]
  const env = { FLOWJIG_HOME: home, FLOWJIG_SKILL_SOURCES: 'bundled' }
  return { project, home, env, invoke, context, write, planned, approved, status }
}
