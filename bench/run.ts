import { readdirSync } from 'node:fs'

// Each file in this folder is one benchmark, and sees only its own arguments.
const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.ts') && file !== 'run.ts')
  .map((file) => file.slice(0, -'.ts'.length))
const [name = ''] = process.argv.splice(2, 1)

if (names.includes(name)) await import(`./${name}.ts`)
else {
  console.error(`Usage: npm run bench -- <${names.join('|')}> [arguments]\nSee docs/benchmarks/.`)
  process.exitCode = 2
}
