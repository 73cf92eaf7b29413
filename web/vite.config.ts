import { defineConfig } from 'vite'

export default defineConfig({
  root: import.meta.dirname,
  logLevel: 'warn',
  // The editor shares the macro format's code. Vite would only warn, and the page would break when it is opened.
  plugins: [
    {
      name: 'no-node-modules',
      enforce: 'pre',
      resolveId(id, importer) {
        if (id.startsWith('node:')) this.error(`${importer} runs in the browser too, so it cannot import ${id}.`)
      },
    },
  ],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The first browsers with light-dark(), on which the themes rest.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    // The content security policy allows no data: address.
    assetsInlineLimit: 0,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
})
