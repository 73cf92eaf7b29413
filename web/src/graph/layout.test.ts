import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cardSize, layOut } from './layout.ts'

const names = ['constructor', '__proto__', 'a', 'b', 'c', 'd', 'e', 'f']
const arrows = fc.array(fc.record({ from: fc.constantFrom(...names), to: fc.constantFrom(...names) }), {
  maxLength: 16,
})
const boxes = new Map(names.map((name) => [name, cardSize]))

test('whatever the arrows, no two boxes overlap, and each arrow goes down or round the side', () => {
  fc.assert(
    fc.property(arrows, fc.constantFrom(1, 2, 12), (given, maxSpan) => {
      const { places, routes } = layOut(boxes, given, maxSpan)
      const all = [...places.values()]
      for (const one of all) {
        expect(all.filter(({ x, y }) => Math.abs(x - one.x) < one.width && Math.abs(y - one.y) < one.height)).toEqual([
          one,
        ])
      }
      given.forEach(({ from, to }, at) => {
        const [start, end] = [places.get(from), places.get(to)]
        if ('via' in routes[at]) expect(end.y).toBeGreaterThan(start.y)
        else expect(routes[at].lane).toBeGreaterThan(Math.max(start.x, end.x) + cardSize.width)
      })
    }),
  )
})

test('the first output’s node stands on the left', () => {
  const { places } = layOut(boxes, [
    { from: 'a', to: 'b' },
    { from: 'a', to: 'c' },
  ])
  expect(places.get('b').x).toBeLessThan(places.get('c').x)
})
