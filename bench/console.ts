// The console's weight, and what a frame costs on large graphs and a long audit trail. See docs/benchmarks/console.md.
import { createRuntime } from '../src/app/app.ts'
import { defaultWorkspace, localCaller } from '../src/core/caller.ts'
import { audit } from '../src/platform/audit.ts'
import { launchChromium } from '../test/console/chromium.ts'
import { perFrame, timed } from './console/frames.ts'
import { addressOf, cli, everything, homeWith } from './gateway/programs.ts'

const [nodeCount, eventCount] = [300, 100_000]
const numbers = (length: number) => Array.from({ length }, (_, n) => n)

// Sixty diamonds in a row, each with a link to the last node too.
const diamonds = numbers(nodeCount / 5)
const draft = [
  'name: Large\nnodes:',
  ...diamonds.flatMap((n) => [
    n === 0 ? '  Start 0: manualTrigger' : `  Start ${n}: noOp`,
    `  Check ${n}: { if: { conditions: "{{ $json.total }} > ${n}" } }`,
    `  Fetch ${n}: { httpRequest: { url: "https://example.com/${n}" } }`,
    `  Note ${n}: { set: { assignments: { total: ${n} } } }`,
    `  End ${n}: noOp`,
  ]),
  'links: |',
  ...diamonds.flatMap((n) => [
    `  ${n > 0 ? `End ${n - 1} -> ` : ''}Start ${n} -> Check ${n}.true -> Fetch ${n} -> End ${n}`,
    `  Check ${n}.false -> Note ${n} -> End ${n}`,
    `  Fetch ${n}.error -> End ${diamonds.length - 1}`,
  ]),
].join('\n')

const steps = numbers(nodeCount).map((n) => ({
  id: `step${n}`,
  tool: 'demo__echo',
  args: { message: n < 10 ? 'hello' : `@step${n - 10 + (n % 3)}.text` },
}))

const env = homeWith({ demo: everything })
const runtime = createRuntime({ home: env.FLOWJIG_HOME })
const call = { caller: localCaller('person', 'bench') }
await runtime.invoke('macro_save', { id: 'large', macro: { mode: 'full_parallel', steps } }, call)
const trail = runtime.scope(defaultWorkspace).use(audit)
for (const n of numbers(eventCount)) {
  const name = n === 0 ? 'demo__first' : `demo__tool${n % 50}`
  trail.record({ kind: 'tool', severity: 'info', actor: 'mcp', name, outcome: 'ok', ms: n % 90, input: { n } })
}
await runtime.close()

const server = await addressOf([cli, 'serve', '--port', '0', '--json'], env)
const browser = await launchChromium()
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
page.on('dialog', (dialog) => dialog.accept())
const report = (name: string, figure: string) => console.log(`${name.padEnd(52)}${figure}`)
const node = (id: string) => page.locator(`.react-flow__node[data-id="${id}"]`)

await page.goto(server.console)
await page.locator('.chart canvas').first().waitFor()
await page.evaluate('document.fonts.ready')
const sizes = await page.evaluate<number[]>('performance.getEntries().map((entry) => entry.transferSize ?? 0)')
report('First page, all that is transferred', `${(sizes.reduce((sum, size) => sum + size) / 1000).toFixed(0)} kB`)

async function pan(name: string): Promise<void> {
  await page.locator('.canvas').hover()
  report(`${name}: a frame of panning`, await perFrame(page, () => page.mouse.wheel(0, 60)))
  await page.getByRole('button', { name: /fit view/i }).click()
  for (let shown = 0; shown < 12; shown++) await page.evaluate('new Promise(requestAnimationFrame)')
  const inSight = await page.locator('.react-flow__node').count()
  await page.locator('.canvas').hover()
  report(
    `${name}: the same with ${inSight} nodes in sight`,
    await perFrame(page, (n) => page.mouse.wheel(n % 20 < 10 ? 8 : -8, 0)),
  )
}

await page.goto(`${server.url}/workflows/new`)
await page.getByLabel('Draft', { exact: true }).fill('name: Small\nnodes:\n  Small: manualTrigger')
await node('Small').waitFor()
report(
  'Workflow: from pasting to its graph',
  await timed(() =>
    page
      .getByLabel('Draft', { exact: true })
      .fill(draft)
      .then(() => node('Check 0').waitFor()),
  ),
)
await pan('Workflow')

report(
  'Macro: from its address to its graph',
  await timed(() =>
    page
      .goto(`${server.url}/macros/edit/large?step=step4`)
      .then(() => page.getByLabel('message', { exact: true }).waitFor()),
  ),
)
await page.getByLabel('message', { exact: true }).focus()
report('Macro: a letter typed into a step', await perFrame(page, () => page.keyboard.press('a')))
await page.locator('.react-flow__node.selected').hover()
await page.mouse.down()
report('Macro: a frame of dragging a step', await perFrame(page, (n) => page.mouse.move(700 + n, 300 + n)))
await page.mouse.up()
await pan('Macro')

const events = page.getByRole('region', { name: 'Events' })
report(
  'Audit: from its address to its first rows',
  await timed(() =>
    page.goto(`${server.url}/audit?kind=tool`).then(() => events.getByRole('button').first().waitFor()),
  ),
)
await events.hover()
const oldest = events.getByText('demo__first')
report(
  `Audit: scrolling through all ${eventCount} events`,
  await timed(async () => {
    while (!(await oldest.isVisible())) await page.mouse.wheel(0, 1e7).then(() => page.waitForTimeout(50))
  }),
)
report('Audit: a frame of scrolling, with all loaded', await perFrame(page, () => page.mouse.wheel(0, -120)))
report(
  'Audit: a filter that only the oldest fits',
  await timed(() =>
    page
      .getByLabel('Name')
      .fill('first')
      .then(() => page.getByText('1 event ·').waitFor()),
  ),
)

await browser.close()
process.exit()
