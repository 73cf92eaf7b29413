import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { digest } from '../files.ts'

/** The entries that hold a secret, a file each. A database would keep their bytes after they were deleted. */
export class SecretEntries {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
  }

  /** All at once, but like the rest of the journal without waiting for the disk. */
  write(runId: string, key: string, json: string): void {
    const path = this.#pathOf(runId, key)
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(`${path}.new`, json, { mode: 0o600 })
    renameSync(`${path}.new`, path)
  }

  read(runId: string, key: string): string | undefined {
    const path = this.#pathOf(runId, key)
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined
  }

  forget(runId: string): void {
    rmSync(join(this.#folder, runId), { recursive: true, force: true })
  }

  #pathOf(runId: string, key: string): string {
    return join(this.#folder, runId, digest(key))
  }
}
