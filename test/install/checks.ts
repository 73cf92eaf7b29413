import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { lstatSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { Installed } from './installed.ts'

const greet = join('node_modules', 'flowjig', 'examples', 'workflows', 'greet.yaml')
const tsc = fileURLToPath(new URL('../../node_modules/.bin/tsc', import.meta.url))

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name))

/** What `node_modules` takes on the disk. Windows counts no blocks. */
export function megabytes({ project }: Installed): number {
  const stats = filesIn(join(project, 'node_modules')).map((path) => lstatSync(path))
  return stats.reduce((sum, { size, blocks }) => sum + Math.max(size, (blocks || 0) * 512), 0) / 1e6
}

/** What must hold of any install. The n8n is the one that its variables name. */
export const checks: Record<string, (installed: Installed) => Promise<void>> = {
  async 'it is under 60 MB, and no dependency runs a script or a compiler'(installed) {
    assert.ok(megabytes(installed) < 60)
    const { packages } = JSON.parse(readFileSync(join(installed.project, 'package-lock.json'), 'utf8'))
    const scripted = Object.keys(packages).filter((path) => packages[path].hasInstallScript)
    assert.deepEqual(scripted, [])
  },

  async 'a draft is checked, tried, deployed and called'(installed) {
    const name = `install-${randomUUID()}`
    const draft = readFileSync(join(installed.project, greet), 'utf8')
    installed.write('greet.yaml', draft.replace('flowjig-demo', name))
    await installed.flowjig('validate', 'greet.yaml')
    const trial = await installed.flowjig('trial', 'greet.yaml', '--input', '{"body": {"name": " "}}')
    assert.equal(trial.response.status, 400)
    const { workflowId, webhooks } = await installed.flowjig('deploy', 'greet.yaml', '--name', name, '--activate')
    try {
      const headers = { 'content-type': 'application/json' }
      const reply = await fetch(webhooks[0].url, { method: 'POST', headers, body: '{"name": "Ada"}' })
      assert.deepEqual(await reply.json(), { greeting: 'Hello, Ada!' })
    } finally {
      await installed.flowjig('delete', workflowId, '--confirm')
    }
  },

  async 'flowjig mcp answers through its link, from the bundled drafts and skills'(installed) {
    const client = new Client({ name: 'install', version: '1' })
    const { env, project: cwd } = installed
    await client.connect(new StdioClientTransport({ command: installed.bin('flowjig'), args: ['mcp'], env, cwd }))
    const call = async (name: string, input: Record<string, string>) =>
      JSON.stringify(await client.callTool({ name, arguments: input }))
    try {
      assert.match(await call('workflow_search', { query: 'post a webhook to Slack' }), /slack/)
      assert.match(await call('skill_route', { query: 'my tests fail at random' }), /flaky-tests/)
    } finally {
      await client.close()
    }
  },

  async 'flowjig-hook refuses an edit with no plan'(installed) {
    await installed.flowjig('init', '--client', 'claude')
    const edit = { tool_name: 'Write', tool_input: { file_path: join(installed.project, 'index.js') } }
    const event = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'a', cwd: installed.project, ...edit })
    const { hookSpecificOutput } = JSON.parse(await installed.run(installed.bin('flowjig-hook'), ['claude'], event))
    assert.equal(hookSpecificOutput.permissionDecision, 'deny')
  },

  async 'a macro with Jinja runs'(installed) {
    const steps = [{ id: 'shout', value: '{% for name in inputs.names %}{{ name | upper }}!{% endfor %}' }]
    const macro = { format: 1, inputs: { names: { type: 'array' } }, steps, outputs: { said: '@shout.outputs' } }
    await installed.flowjig('macro', 'save', 'shout', JSON.stringify(macro))
    const { outputs } = await installed.flowjig('macro', 'run', 'shout', '--input', '{"names": ["a", "b"]}')
    assert.deepEqual(outputs, { said: 'A!B!' })
  },

  async 'the SDK loads by import and by require'(installed) {
    const use = `validateWorkflow(${JSON.stringify(greet)}).then(({ valid }) => console.log(String(valid)))`
    installed.write('use.mjs', `import { validateWorkflow } from 'flowjig'\n${use}`)
    installed.write('use.cjs', `const { validateWorkflow } = require('flowjig')\n${use}`)
    for (const file of ['use.mjs', 'use.cjs']) assert.equal((await installed.run('node', [file])).trim(), 'true')
  },

  async 'its types resolve, with and without skipLibCheck'(installed) {
    // A type that is not found becomes `any` under skipLibCheck, and the expected errors then go missing.
    const program = `
      import { Flowjig, validateWorkflow } from 'flowjig'
      const jig = new Flowjig({ n8nBaseUrl: 'https://n8n.example.com' })
      export const id: string | null = (await jig.build('…', { dryRun: true })).workflowId
      export const runId: string | undefined = (await jig.macros.run({ id: 'a', input: {} })).runId
      // @ts-expect-error
      new Flowjig({ n8nUrl: '' })
      // @ts-expect-error
      await jig.call('workflow_lst')
      // @ts-expect-error
      await jig.call('workflow_activate', { id: 1 })
      // @ts-expect-error
      export const name: number = (await jig.skills.search({ query: '…' })).skills[0].name
      // @ts-expect-error
      export const valid: string = (await validateWorkflow('…')).valid`
    installed.write('use.ts', program)
    const flags = ['--noEmit', '--strict', '--target', 'es2022', 'use.ts']
    await installed.run(tsc, [...flags, '--module', 'nodenext', '--skipLibCheck', 'false'])
    await installed.run(tsc, [...flags, '--module', 'preserve', '--skipLibCheck'])
  },

  async 'the console is served'(installed) {
    const server = installed.start(installed.bin('flowjig'), ['serve', '--port', '0', '--json'])
    const ended = once(server, 'close')
    try {
      const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), ended])
      const { url } = JSON.parse(line)
      const page = await (await fetch(url)).text()
      const [, script] = /src="([^"]+\.js)"/.exec(page) ?? assert.fail(page)
      assert.match((await fetch(`${url}${script}`)).headers.get('content-type') ?? '', /javascript/)
    } finally {
      server.kill()
      await ended
    }
  },
}
