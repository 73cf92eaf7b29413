import type { Command } from 'commander'
import { serveSettings } from '../../app/admin/serve-settings.ts'
import { appSettings } from '../../app/settings.ts'
import type { Runtime } from '../../core/runtime.ts'
import { optionFor } from './fields.ts'

/** The commands that start another surface, and so are no operations. */
export function addServers(program: Command, runtime: Runtime): void {
  const server = (name: string, description: string, example: string) =>
    program
      .command(name)
      .description(description)
      .addOption(optionFor('toolsets', appSettings.schema.shape.toolsets))
      .option('--read-only', 'Offer only what changes nothing.')
      .addHelpText('after', `\nExample:\n  ${example}`)

  server('mcp', 'Serve MCP over standard input and output.', 'flowjig mcp --toolsets workflows').action(async (offer) =>
    (await import('../mcp/stdio.ts')).serveOverStdio(runtime, offer),
  )

  const serve = server('serve', 'Serve the web console, MCP and the HTTP API.', 'flowjig serve --port 4747')
  for (const [key, schema] of Object.entries(serveSettings.schema.shape)) serve.addOption(optionFor(key, schema))
  serve
    .option('--json', 'Print the addresses as JSON.')
    .action(async (options) => (await import('../http/server.ts')).serveOverHttp(runtime, options))

  program
    .command('worker')
    .description('Run the macros that Temporal hands out, with the upstreams configured here.')
    .addHelpText(
      'after',
      '\nExample:\n  FLOWJIG_TEMPORAL_ADDRESS=127.0.0.1:7233 FLOWJIG_RUN_STORE=/srv/runs flowjig worker',
    )
    .action(async () => (await import('../../macros/temporal/serve.ts')).serveWorker(runtime))
}
