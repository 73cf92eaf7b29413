import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { onTestFinished } from 'vitest'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'

export const cliPath = fileURLToPath(new URL('../dist/cli.js', import.meta.url))

/** A new folder that holds these files, removed when the test file ends. */
export function folder(files = {}) {
  const root = mkdtempSync(join(process.env.FLOWJIG_TEST_SCRATCH, 'f-'))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), content)
  }
  return root
}

/** Runs the built command. `json` is its output, parsed. */
export function cli(args, { env = {}, cwd = undefined, stdin = '' } = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, cwd, maxBuffer: 2 ** 28 }
    const child = execFile(process.execPath, [cliPath, ...args], options, (error, stdout, stderr) =>
      resolve({
        status: error?.code ?? 0,
        stdout,
        stderr,
        get json() {
          return JSON.parse(stdout)
        },
      }),
    )
    child.stdin.end(stdin)
  })
}

/** A real client of `flowjig mcp`. With `answer`, the host has elicitation, and that is the person's reply. */
export async function mcp({ args = [], env = {}, cwd = undefined, answer = undefined, modern = false } = {}) {
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: answer ? { elicitation: {} } : {}, ...(modern && { versionNegotiation: { mode: 'auto' } }) },
  )
  if (answer) {
    client.setRequestHandler('elicitation/create', async ({ params }) => ({
      action: 'accept',
      content: { approve: await answer(params.message) },
    }))
  }
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [cliPath, 'mcp', ...args],
      env: { ...process.env, ...env },
      cwd,
    }),
  )
  onTestFinished(() => client.close())
  const call = async (name, input = {}) => {
    const result = await client.callTool({ name, arguments: input })
    return { ...result, text: result.content.map((part) => part.text ?? '').join('\n') }
  }
  return { client, call }
}

/** Flowjig in this process with a home of its own, called as the person unless `caller` says otherwise. */
export function app(options = {}) {
  const runtime = createRuntime({ home: folder(), ...options })
  onTestFinished(() => runtime.close())
  const person = localCaller('person', 'test')
  return {
    runtime,
    context: runtime.context({ caller: person }),
    invoke: (name, input = {}, caller = {}) => runtime.invoke(name, input, { caller: { ...person, ...caller } }),
  }
}
