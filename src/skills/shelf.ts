import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf } from '../core/errors.ts'
import { sha256 } from '../platform/digest.ts'
import { writeFile } from '../platform/files.ts'
import { version } from '../platform/package.ts'
import { deserialize, serialize } from '../platform/sealed.ts'
import { SearchIndex } from '../platform/search.ts'
import type { Place } from './places.ts'
import { newIndex } from './ranking.ts'
import { scan } from './scan.ts'
import type { Listing, Problem } from './schemas.ts'
import type { Summary } from './summary.ts'

export interface Skill extends Summary, Listing {
  /** The real path of its SKILL.md. */
  file: string
}

/** What came of reading one file. */
type Reading = { stamp: string } & ({ summary: Summary } | { error: string })

const keptDays = 30
const format = `3 ${version}`

/** The skills in some places, with their search index. It is kept in the cache, and only changed files are read again. */
export class Shelf {
  skills = new Map<string, Skill>()
  problems: Problem[] = []
  index: SearchIndex = newIndex()
  #readings = new Map<string, Reading>()
  /** For each name in the index, the file and stamp that it was indexed from. */
  #indexed = new Map<string, string>()
  readonly #places: Place[]
  readonly #path: string

  constructor(places: Place[], cache: string) {
    this.#places = places
    const key = sha256(JSON.stringify(places), 16)
    this.#path = join(cache, 'skills', `${key}.bin`)
    try {
      const saved = deserialize(readFileSync(this.#path))
      const index = saved.format === format && SearchIndex.open(saved.index)
      if (index) [this.index, this.#readings, this.#indexed] = [index, saved.readings, saved.indexed]
    } catch {
      // A missing or damaged cache is built again.
    }
  }

  /** Brings it up to date with the disk, and returns whether anything had changed. */
  async refresh(): Promise<boolean> {
    const seen = new Set<string>()
    const scans = this.#places.map(({ folder, source }) => ({ source, ...scan(folder, seen) }))
    const found = scans.flatMap(({ source, found }) => found.map((each) => ({ ...each, source })))
    const changed =
      found.length !== this.#readings.size || found.some(({ file, stamp }) => this.#readings.get(file)?.stamp !== stamp)
    // YAML is slow to load, and an unchanged shelf needs none.
    const reader = changed ? await import('./summary.ts') : undefined
    const skills = new Map<string, Skill>()
    const readings = new Map<string, Reading>()
    const problems = scans.flatMap((each) => each.problems)

    for (const { file, stamp, category, source } of found) {
      let reading = this.#readings.get(file)
      const isFree = (name: string) => !skills.has(name) && this.#indexed.get(name) !== file + stamp
      if (reader && (reading?.stamp !== stamp || ('summary' in reading && isFree(reading.summary.name)))) {
        try {
          const { summary, document } = reader.summarise(file)
          reading = { stamp, summary }
          if (isFree(summary.name)) {
            this.index.add(summary.name, document)
            this.#indexed.set(summary.name, file + stamp)
          }
        } catch (error) {
          reading = { stamp, error: messageOf(error) }
        }
      }
      if (!reading) continue
      readings.set(file, reading)
      if ('error' in reading) {
        problems.push({ path: file, severity: 'error', message: `Not loaded: ${reading.error}` })
        continue
      }
      const { name, faults } = reading.summary
      const winner = skills.get(name)
      const warnings = winner ? [`Not used: ${winner.file} is also called ${name}, and comes first.`] : faults
      problems.push(...warnings.map((message) => ({ path: file, severity: 'warning' as const, message })))
      if (!winner) skills.set(name, { ...reading.summary, file, category, source })
    }
    for (const name of this.#indexed.keys()) {
      if (!skills.has(name) && this.#indexed.delete(name)) this.index.remove(name)
    }
    this.problems = problems
    this.#readings = readings
    if (changed || this.skills.size === 0) this.skills = skills
    if (changed) this.#save()
    return changed
  }

  #save(): void {
    try {
      const saved = { format, index: this.index.save(), readings: this.#readings, indexed: this.#indexed }
      writeFile(this.#path, serialize(saved), { mode: 0o600 })
      // Each project with skills of its own has a file here, and projects come and go.
      for (const name of readdirSync(dirname(this.#path))) {
        const path = join(dirname(this.#path), name)
        if (Date.now() - statSync(path).mtimeMs > keptDays * 86_400_000) rmSync(path)
      }
    } catch {
      // Without a cache that can be written, the next start reads the skills again.
    }
  }
}
