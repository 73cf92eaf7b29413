import { createRequire } from 'node:module'
import { dirname } from 'node:path'

// A package can resolve itself by name, from its source and from its bundle alike.
const require = createRequire(import.meta.url)

/** The folder that holds Flowjig's own skills, examples and build. */
export const packageFolder = dirname(require.resolve('flowjig/package.json'))

export const version: string = require('flowjig/package.json').version
