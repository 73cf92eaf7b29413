// The plainest gateway that the SDK allows: its Server in front of its Client.
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { Server } from '@modelcontextprotocol/server'
import { host } from '../../test/programs/hosting.ts'
import { everything } from './programs.ts'

const client = new Client({ name: 'pass-through', version: '1' })
await client.connect(new StdioClientTransport({ ...everything, stderr: 'ignore' }))

await host(() => {
  const server = new Server({ name: 'pass-through', version: '1' }, { capabilities: { tools: {} } })
  server.setRequestHandler('tools/list', () => client.listTools())
  server.setRequestHandler('tools/call', ({ params }) => client.callTool(params))
  return server
}, process.argv[2])
