import { existsSync, readdirSync } from 'node:fs'
import license from 'rollup-plugin-license'
import { defineConfig } from 'tsdown'

// A surface with a main.ts is a program of its own: src/surfaces/cli/main.ts becomes dist/cli.js.
const programs = readdirSync('src/surfaces')
  .map((name) => [name, `src/surfaces/${name}/main.ts`] as const)
  .filter(([, file]) => existsSync(file))

const flowjig = defineConfig({
  entry: { index: 'src/surfaces/sdk/index.ts', ...Object.fromEntries(programs) },
  target: 'node20',
  dts: false,
  // Bundled CommonJS reads __filename.
  shims: true,
  fixedExtension: false,
  logLevel: 'warn',
  // Development dependencies are bundled. So is zod, which is a dependency only for the SDK's types.
  deps: { alwaysBundle: [/^zod/], onlyBundle: false },
  outputOptions: {
    comments: { jsdoc: false },
    // Node pays for each file that it loads, so what every start needs is one file. The hook's part stays apart.
    codeSplitting: {
      groups: [
        { name: 'guard', test: /src.gate.hook.(guard|dialects)\.ts$/, priority: 1 },
        { name: 'startup', test: /src.(app.app|platform.(database|package|secrets))\.ts$/ },
      ],
    },
  },
  plugins: [license({ thirdParty: { output: 'dist/THIRD-PARTY-LICENSES.txt' } })],
})

// Temporal runs this in a sandbox without Node's modules, so it shares no chunk and no shim with the rest.
const temporalWorkflow = defineConfig({
  entry: { 'temporal-workflow': 'src/macros/temporal/workflow.ts' },
  platform: 'neutral',
  dts: false,
  logLevel: 'warn',
})

export default [flowjig, temporalWorkflow]
