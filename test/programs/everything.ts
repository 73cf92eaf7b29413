// The reference server over any transport. Its own HTTP modes listen on every interface.
// @ts-expect-error It ships no types.
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js'
import { host } from './hosting.ts'

await host(() => createServer().server, ...process.argv.slice(2))
