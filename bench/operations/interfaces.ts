import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { x } from 'tinyexec'
import { type Operation, toolsets } from '../../src/core/operation.ts'
import { addressOf, cli } from '../gateway/programs.ts'

export type Input = Record<string, unknown>

export const interfaceNames = ['CLI', 'SDK', 'MCP', 'HTTP'] as const

export interface Interface {
  name: (typeof interfaceNames)[number]
  /** A process that stays up loads code on the first call, so that one alone would not do. */
  fewestCalls: number
  has(operation: Operation): boolean
  /** Rejects if the call fails, so that no refusal is timed as a result. */
  call(operation: Operation, input: Input): Promise<void>
  close?(): unknown
}

function assertDone(operation: Operation, output: unknown): void {
  if (operation.failed?.(output)) throw new Error(operation.text?.(output) ?? JSON.stringify(output))
}

function commandLine({ commands }: Operation, input: Input): string[] {
  const typed = (value: unknown) => [value].flat().map((one) => (typeof one === 'string' ? one : JSON.stringify(one)))
  const words = commands?.[0]?.usage.split(' ') ?? []
  const positional = words.filter((word) => /^\W/.test(word)).map((word) => word.replace(/\W/g, ''))
  const flags = Object.entries(input)
    .filter(([key]) => !positional.includes(key))
    .flatMap(([key, value]) => {
      const flag = `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`
      return value === true ? flag : typed(value).flatMap((one) => [flag, one])
    })
  return [
    ...words.filter((word) => /^\w/.test(word)),
    ...flags,
    ...positional.flatMap((key) => typed(input[key] ?? [])),
  ]
}

export const viaCli: Interface = {
  name: 'CLI',
  fewestCalls: 1,
  // A command that asks at a terminal waits for a person.
  has: ({ commands }) => commands !== undefined && !commands[0]?.confirm,
  async call(operation, input) {
    const { exitCode, stdout, stderr } = await x(process.execPath, [cli, ...commandLine(operation, input)])
    if (exitCode !== 0) throw new Error(stderr + stdout)
  },
}

export const viaSdk = (call: (name: string, input: Input) => Promise<unknown>): Interface => ({
  name: 'SDK',
  fewestCalls: 2,
  has: () => true,
  call: async (operation, input) => assertDone(operation, await call(operation.name, input)),
})

/** A host whose person agrees at once to whatever is asked. */
export async function viaMcp(): Promise<Interface> {
  const client = new Client({ name: 'bench', version: '1' }, { capabilities: { elicitation: {} } })
  client.setRequestHandler('elicitation/create', async () => ({ action: 'accept', content: { approve: true } }))
  const args = [cli, 'mcp', '--toolsets', toolsets.join(',')]
  const env = process.env as Record<string, string>
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }))
  return {
    name: 'MCP',
    fewestCalls: 2,
    has: ({ toolset }) => toolset !== undefined,
    async call({ name }, input) {
      const { isError, content } = await client.callTool({ name, arguments: input })
      if (isError) throw new Error(JSON.stringify(content))
    },
    close: () => client.close(),
  }
}

/** With the token that `serve` prints for the console. */
export async function viaHttp(): Promise<Interface> {
  const served = (await addressOf([cli, 'serve', '--port', '0', '--json'])) as Record<string, string>
  const headers = { authorization: `Bearer ${served.console?.split('#token=')[1]}`, 'content-type': 'application/json' }
  return {
    name: 'HTTP',
    fewestCalls: 2,
    has: () => true,
    async call(operation, input) {
      const body = JSON.stringify(input)
      const response = await fetch(`${served.api}/${operation.name}`, { method: 'POST', headers, body })
      if (!response.ok) throw new Error(await response.text())
      assertDone(operation, await response.json())
    },
  }
}
