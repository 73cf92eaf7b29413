#!/usr/bin/env node
// From Node 22 on, compiled code is kept from one run to the next. That covers only what is loaded after this.
const modules: { enableCompileCache?(): unknown } = Object(process.getBuiltinModule('node:module'))
modules.enableCompileCache?.()
const { run } = await import('./program.ts')

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

process.exitCode = await run(process.argv)
