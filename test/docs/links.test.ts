import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, test } from 'vitest'
import { referencePages } from '../../scripts/reference/pages.ts'
import { packageFolder } from '../../src/platform/package.ts'
import { manual, pageOf } from './pages.ts'

const pages = [...manual, ...referencePages().map(([path, text]) => pageOf(path, text))]

/** As GitHub makes them from headings. */
const anchorsOf = ({ prose }) =>
  (prose.match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )

function resolves(from: string, link: string): boolean {
  const [file, anchor] = link.split('#')
  const path = file ? posix.join(posix.dirname(from), file) : from
  const page = pages.find((each) => each.path === path)
  return page ? !anchor || anchorsOf(page).includes(anchor) : existsSync(join(packageFolder, path))
}

test('each relative link leads to a file and a heading that exist', () => {
  const links = pages.flatMap(({ path, prose }) =>
    [...prose.replace(/`[^`]+`/g, '').matchAll(/\]\((?!\w+:)([^)\s]+)\)|src="(?!\w+:)([^"]+)"/g)].map((found) => ({
      path,
      link: found[1] ?? found[2],
    })),
  )
  expect(links.length).toBeGreaterThan(0)
  expect(links.filter(({ path, link }) => !resolves(path, link))).toEqual([])
})
