import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { folder } from '../../test/harness.ts'
import { readText } from './files.ts'
import { maxFileBytes } from './limits.ts'

it('says why a file cannot be read', () => {
  const root = folder({ wide: Buffer.from('\uFEFFhello', 'utf16le'), big: '' })
  truncateSync(join(root, 'big'), maxFileBytes + 1)
  expect(() => readText(join(root, 'none'))).toThrow(/There is no file/)
  expect(() => readText(root)).toThrow(/is a folder/)
  expect(() => readText(join(root, 'wide'))).toThrow(/Save it as UTF-8/)
  expect(() => readText(join(root, 'big'))).toThrow(/over 32 MiB/)
})
