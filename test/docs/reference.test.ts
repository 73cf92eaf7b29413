import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { referencePages } from '../../scripts/reference/pages.ts'
import { packageFolder } from '../../src/platform/package.ts'

test.each(referencePages())('%s is what `npm run reference` writes', (path, text) => {
  expect(readFileSync(join(packageFolder, path), 'utf8')).toBe(text)
})
