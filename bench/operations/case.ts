import type { Input, Interface } from './interfaces.ts'
import type { Site } from './site.ts'

type Maker = (site: Site, through: Interface) => Input | Promise<Input>

export interface Case {
  /** Prepares one call, off the clock, and gives its input. */
  input: Maker
  /** Whether the input, or the data that the call reads, grows with the site. */
  sized: boolean
}

export const fixed = (input: Input | Maker = {}): Case => ({
  input: typeof input === 'function' ? input : () => input,
  sized: false,
})

export const sized = (input: Input | Maker = {}): Case => ({ ...fixed(input), sized: true })

/** Something that many cases read, made once for a site. */
export const shared =
  <T>(make: (site: Site) => T) =>
  (site: Site): T => {
    if (!site.made.has(make)) site.made.set(make, make(site))
    return site.made.get(make) as T
  }
