import { bm25, type Chooser, flowjig, kiloKit, laidOut } from './rankers.ts'
import type { Entry, Request } from './sets.ts'

interface Trial {
  skills: Entry[]
  requests: Request[]
}

/** Counts each ranker's right first answers on the two sides of the split. */
class Tally {
  readonly #results = new Map<string, { right: boolean; heldOut: boolean }[]>()

  async add(label: string, choose: Chooser, requests: Request[]): Promise<void> {
    const results = this.#results.get(label) ?? []
    for (const { query, right, heldOut } of requests) {
      results.push({ right: right.includes((await choose(query)) ?? ''), heldOut })
    }
    this.#results.set(label, results)
  }

  print(title: string): void {
    const rows = [...this.#results].map(([label, results]) => {
      const share = (side: boolean) => {
        const part = results.filter(({ heldOut }) => heldOut === side)
        const right = part.filter(({ right }) => right).length
        return `${((100 * right) / part.length).toFixed(1)}% (${part.length - right} misses of ${part.length})`
      }
      return [label, { 'held out': share(true), development: share(false) }]
    })
    console.log(title)
    console.table(Object.fromEntries(rows))
  }
}

export async function cold(scratch: string, { skills, requests }: Trial, kilo?: string): Promise<void> {
  const tally = new Tally()
  const root = laidOut(scratch, skills)
  for (const [tool, choose] of Object.entries(kilo ? await kiloKit(kilo, root) : {})) {
    await tally.add(`Kilo-Kit's ${tool}`, choose, requests)
  }
  for (const bodies of skills.some(({ body }) => body) ? [false, true] : [false]) {
    const texts = skills.map(({ name, description, body }): [string, string] => [
      name,
      `${name} ${description} ${bodies ? body : ''}`,
    ])
    for (const repeats of [false, true]) {
      await tally.add(
        `BM25${bodies ? ', with bodies' : ''}${repeats ? ', counting repeats' : ''}`,
        bm25(texts, repeats),
        requests,
      )
    }
  }
  for (const sources of [[], ['bundled' as const]]) {
    const jig = flowjig(scratch, [root], sources)
    await tally.add(sources.length > 0 ? 'Flowjig, beside its own library' : 'Flowjig', jig.choose, requests)
    await jig.close()
  }
  tally.print(`Right skill first among ${skills.length}, cold`)
}

/** Ten-fold cross-validation: each request is asked once, after nine tenths of the others were confirmed. */
export async function learned(scratch: string, { skills, requests }: Trial): Promise<void> {
  const tally = new Tally()
  const root = laidOut(scratch, skills)
  for (let fold = 0; fold < 10; fold++) {
    const inFold = (_: Request, at: number) => Math.floor(at / 2) % 10 === fold
    const [asked, taught] = [requests.filter(inFold), requests.filter((each, at) => !inFold(each, at))]
    const texts = skills.map(({ name, description }): [string, string] => {
      const picks = taught.filter(({ right }) => right.includes(name)).map(({ query }) => query)
      return [name, [name, description, ...picks].join(' ')]
    })
    await tally.add('BM25, picks added to the text', bm25(texts, false), asked)
    const jig = flowjig(scratch, [root])
    for (const { query, right } of taught) await jig.confirm(query, right[0] as string)
    await tally.add('Flowjig', jig.choose, asked)
    await jig.close()
  }
  tally.print('Right skill first, after learning')
}

export async function bundled(scratch: string, requests: Request[]): Promise<void> {
  const jig = flowjig(scratch, [], ['bundled'])
  let misses = 0
  for (const { query, right } of requests) {
    const first = (await jig.choose(query)) ?? 'nothing'
    if (right.includes(first)) continue
    misses++
    console.log(`${first}, not ${right}: ${query}`)
  }
  await jig.close()
  console.log(`Right skill first: ${requests.length - misses} of ${requests.length}`)
}

/** How often a route says that no bundled skill fits. */
export async function declined(scratch: string, requests: Request[]): Promise<void> {
  const jig = flowjig(scratch, [], ['bundled'])
  let count = 0
  for (const { query } of requests) if (!(await jig.fits(query))) count++
  await jig.close()
  console.log(`Told that no bundled skill fits: ${count} of ${requests.length}`)
}
