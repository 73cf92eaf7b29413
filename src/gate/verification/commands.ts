import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { FlowjigError } from '../../core/errors.ts'
import { parseJson, readTextIfAny } from '../../platform/files.ts'
import { commandField, type TaskView } from '../schemas.ts'

const projectFile = z.looseObject({
  version: z.number().max(1, 'It was written for a newer Flowjig. Upgrade Flowjig to use it.').optional(),
  gate: z
    .strictObject({
      verify: z.array(commandField).optional(),
      timeoutSeconds: z.number().positive().max(86_400).default(600),
    })
    .prefault({}),
})

export function projectSettings(project: string) {
  const path = join(project, 'flowjig.json')
  const parsed = projectFile.safeParse(parseJson(readTextIfAny(path) || '{}', path))
  if (!parsed.success) throw new FlowjigError('invalid', `${path}: ${z.prettifyError(parsed.error)}`)
  return parsed.data.gate
}

interface Folder {
  has(...names: string[]): boolean
  text(...names: string[]): string
}

function node({ has, text }: Folder): string[] {
  const manifest = parseJson(text('package.json') || '{}', 'package.json')
  const { scripts = {}, packageManager } = Object(manifest)
  const locks = { pnpm: ['pnpm-lock.yaml'], yarn: ['yarn.lock'], bun: ['bun.lock', 'bun.lockb'] }
  const [manager = 'npm'] =
    Object.entries(locks).find(([name, files]) => has(...files) || String(packageManager).startsWith(name)) ?? []
  const works = (name: string) => typeof scripts?.[name] === 'string' && !/no test specified/.test(scripts[name])
  const checks = ['lint', 'typecheck', 'type-check', 'test'].filter(works)
  const chosen = checks.length > 0 ? checks : ['check', 'build'].filter(works)
  // `bun test` would start Bun's own runner, not the script.
  return chosen.map((name) => (name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`))
}

function python({ has, text }: Folder): string[] {
  if (!has('pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'pytest.ini')) return []
  const setup = text('pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt')
  const interpreter = process.platform === 'win32' ? 'python' : 'python3'
  const run = has('uv.lock') ? 'uv run' : has('poetry.lock') ? 'poetry run' : `${interpreter} -m`
  const commands = []
  if (has('ruff.toml', '.ruff.toml') || /^\[tool\.ruff/m.test(setup)) commands.push(`${run} ruff check .`)
  if (has('mypy.ini') || /^\[(tool\.)?mypy/m.test(setup)) commands.push(`${run} mypy .`)
  if (has('pytest.ini', 'conftest.py', 'tests/conftest.py') || /pytest/.test(setup)) commands.push(`${run} pytest`)
  else if (has('tests')) commands.push(`${run.replace(/run$/, 'run python -m')} unittest discover -s tests`)
  return commands
}

const go = ({ has }: Folder) => (has('go.mod') ? ['go vet ./...', 'go test ./...'] : [])

const rust = ({ has }: Folder) => (has('Cargo.toml') ? ['cargo test'] : [])

function make({ text }: Folder): string[] {
  const rules = text('GNUmakefile', 'Makefile', 'makefile')
  const targets = ['lint', 'check', 'test'].filter((name) => new RegExp(`^${name}\\s*:(?!:?=)`, 'm').test(rules))
  return targets.map((name) => `make ${name}`)
}

function detect(project: string): string[] {
  const folder: Folder = {
    has: (...names) => names.some((name) => existsSync(join(project, name))),
    text: (...names) => names.flatMap((name) => readTextIfAny(join(project, name)) ?? []).join('\n'),
  }
  const made = make(folder)
  // A Makefile that runs the tests is how the project means them to be run.
  if (made.some((command) => command !== 'make lint')) return made
  return [...made, ...[node, python, go, rust].flatMap((tool) => tool(folder))]
}

/** A plan's commands take the place of those that Flowjig would guess, but only add to those in flowjig.json. */
export function verificationFor(project: string, planned?: string[]): TaskView['verificationGate'] {
  const { verify } = projectSettings(project)
  if (verify) return { commands: [...new Set([...verify, ...(planned ?? [])])], reason: 'flowjig.json requires them.' }
  if (planned) return { commands: planned, reason: 'The plan chose them.' }
  const commands = detect(project)
  return { commands, reason: commands.length > 0 ? 'The project’s own checks.' : 'The project has no checks.' }
}
