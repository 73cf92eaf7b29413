import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import axe from 'axe-core'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { chromiumPath, launchChromium } from './chromium.ts'

const sizes = { wide: { width: 1440, height: 900 }, narrow: { width: 390, height: 844 } }

let launched
afterAll(async () => (await launched)?.close())

/** A test that drives Chromium. Without one it is skipped, unless CI is set. */
export const inBrowser = (name, body) => test.skipIf(!chromiumPath && !process.env.CI)(name, { timeout: 300_000 }, body)

/** Markup that shows whether anything took it for more than text. */
export const markup = '<img src=x onerror=alert(1)>'

const seriousFaults = async (page) =>
  (await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'], preload: false }))).violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
    )

/** Opens the printed link. The test fails on a script error, a breach of the policy or a request to elsewhere. */
export async function openConsole(server, path = '/', link = server.console) {
  launched ??= launchChromium()
  const context = await (await launched).newContext({ viewport: sizes.wide, reducedMotion: 'reduce' })
  const page = await context.newPage()
  page.setDefaultTimeout(Number(process.env.FLOWJIG_TEST_WAIT ?? 60_000))
  const faults = []
  page.on('pageerror', (error) => faults.push(error.stack))
  page.on('dialog', (dialog) =>
    dialog.accept(dialog.type() === 'beforeunload' ? undefined : String(faults.push('alert'))),
  )
  // A refusal from the API is logged by the browser, and is for the page to show.
  page.on(
    'console',
    (line) => line.type() === 'error' && !/^Failed to load resource/.test(line.text()) && faults.push(line.text()),
  )
  page.on('request', (request) => request.url().startsWith(server.url) || faults.push(request.url()))
  const folder = process.env.FLOWJIG_TEST_SCREENSHOTS
  onTestFinished(async ({ task }) => {
    if (folder && task.result?.state === 'fail')
      await page.screenshot({ path: join(folder, `failed ${task.name.slice(0, 30)}.png`) })
    await context.close()
    expect(faults).toEqual([])
  })
  await context.addInitScript(axe.source)
  await page.goto(server.url + path + new URL(link).hash)

  const role =
    (name) =>
    (label, within = page) =>
      within.getByRole(name, { name: label, exact: typeof label === 'string' })
  const [button, dialog] = [role('button'), page.getByRole('dialog')]
  return {
    page,
    button,
    dialog,
    link: role('link'),
    field: (label) => page.getByLabel(label, { exact: true }),
    node: (id) => page.locator(`.react-flow__node[data-id=${JSON.stringify(id)}]`),
    sees: (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor(),
    /** Replaces an editor's text by the keyboard. */
    async write(label, text) {
      await page.getByLabel(label, { exact: true }).press('Control+a')
      await page.keyboard.insertText(text)
    },
    confirm: (verb) => button(verb, dialog).click(),
    go: (to) => page.goto(server.url + to),
    async downloaded(start) {
      const [download] = await Promise.all([page.waitForEvent('download'), start()])
      return readFileSync(await download.path(), 'utf8')
    },
    /** Holds the page to axe and to its window's width. FLOWJIG_TEST_SCREENSHOTS names a folder for pictures of it. */
    async inspect(name) {
      await page.locator('.loading').first().waitFor({ state: 'detached' })
      const views = folder ? ['narrow light', 'narrow dark', 'wide dark', 'wide light'] : ['narrow dark', 'wide light']
      for (const [size, colorScheme] of views.map((view) => view.split(' '))) {
        await page.setViewportSize(sizes[size])
        await page.emulateMedia({ colorScheme })
        await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))))
        if (folder) await page.screenshot({ path: join(folder, `${name}-${size}-${colorScheme}.png`) })
        if ((size === 'wide') !== (colorScheme === 'light')) continue
        expect.soft(await seriousFaults(page), `${name}, ${size}`).toEqual([])
        const spill = await page.evaluate(() =>
          [...document.querySelectorAll('html, main, .page-body')].map((box) => box.scrollWidth - box.clientWidth),
        )
        expect.soft(Math.max(...spill), `${name} is wider than a ${size} window`).toBe(0)
      }
    },
  }
}
