import type { Page } from 'playwright-core'

const frames = 60

const nextFrame = 'new Promise((resolve) => requestAnimationFrame(resolve))'

/** Reads the processor time of the page's main thread, which other programs on the machine do not change much. */
async function cpuClock(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().newCDPSession(page)
  await session.send('Performance.enable', { timeDomain: 'threadTicks' })
  return async () => {
    const { metrics } = await session.send('Performance.getMetrics')
    return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN)
  }
}

/** Gives one real input for each frame, and tells what a frame cost. */
export async function perFrame(page: Page, input: (frame: number) => Promise<unknown>) {
  const cpu = await cpuClock(page)
  const costs: number[] = []
  for (let frame = 0, before = await cpu(); frame < frames; frame++) {
    await input(frame)
    await page.evaluate(nextFrame)
    const after = await cpu()
    costs.push(after - before)
    before = after
  }
  costs.sort((a, b) => a - b)
  const at = (share: number) => costs[Math.floor(share * (frames - 1))]?.toFixed(1)
  return `${at(0.5)} ms median, ${at(0.95)} ms p95`
}

export async function timed(work: () => Promise<unknown>): Promise<string> {
  const start = performance.now()
  await work()
  return `${Math.round(performance.now() - start)} ms`
}
