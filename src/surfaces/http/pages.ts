import { randomBytes } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { compress } from 'hono/compress'
import { packageFolder } from '../../platform/package.ts'
import type { Env } from './access.ts'

const root = join(packageFolder, 'dist', 'web')

/** Only the console's own files load, and no text can become markup. The nonce is for the editor's style sheet. */
const policy = (nonce: string) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ')

/** The console's files. They hold no data, so they need no token. */
export const pageRoutes = (): Hono<Env> =>
  new Hono<Env>()
    .get('/assets/*', compress(), async (c, next) => {
      c.header('x-content-type-options', 'nosniff')
      const found = await serveStatic<Env>({ root })(c, async () => {})
      // A file's name holds its hash.
      found?.headers.set('cache-control', 'max-age=31536000, immutable')
      return found ?? next()
    })
    // Every address that a browser goes to is the one page, which routes it.
    .get('*', async (c, next) => {
      if (c.req.path !== '/' && !c.req.header('accept')?.includes('text/html')) return next()
      const nonce = randomBytes(16).toString('base64')
      const page = await readFile(join(root, 'index.html'), 'utf8')
      return c.html(page.replaceAll('__NONCE__', nonce), 200, {
        'content-security-policy': policy(nonce),
        'cache-control': 'no-store',
        'referrer-policy': 'no-referrer',
        'x-content-type-options': 'nosniff',
      })
    })
