import { isAbsolute, relative, sep } from 'node:path'

/** Whether `path` is `folder` or lies under it. Links are not followed: pass real paths where that matters. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return !isAbsolute(way) && way.split(sep)[0] !== '..'
}
