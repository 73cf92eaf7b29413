import type { Command } from 'commander'
import { appSettings } from '../../app/settings.ts'
import type { Runtime } from '../../core/runtime.ts'
import { optionFor } from './fields.ts'

/** The commands that start another surface, and so are no operations. */
export function addServers(program: Command, runtime: Runtime): void {
  program
    .command('mcp')
    .description('Serve MCP over standard input and output.')
    .addOption(optionFor('toolsets', appSettings.schema.shape.toolsets))
    .option('--read-only', 'Offer only the tools that change nothing.')
    .addHelpText('after', '\nExample:\n  flowjig mcp --toolsets workflows')
    .action(async (offer) => (await import('../mcp/stdio.ts')).serveOverStdio(runtime, offer))
}
