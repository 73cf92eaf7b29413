import fc from 'fast-check'
import { expect, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { flow, node } from '../../../test/rules.ts'
import { analyse } from './check.ts'
import { reachOf } from './reach.ts'

test('agrees with a plain search on any graph', () => {
  const graphs = fc
    .integer({ min: 1, max: 80 })
    .chain((size) => fc.array(fc.array(fc.nat(size - 1), { maxLength: 2 }), { minLength: size, maxLength: size }))
  fc.assert(
    fc.property(graphs, (next) => {
      const reaches = reachOf(next)
      next.forEach((targets, from) => {
        const found = new Set(targets)
        for (const vertex of found) for (const target of next[vertex]) found.add(target)
        expect(new Set([...next.keys()].filter((to) => reaches(from, to)))).toEqual(found)
      })
    }),
  )
})

test('takes a chain of any length', () => {
  const reaches = reachOf(Array.from({ length: 20_000 }, (_, at) => (at < 19_999 ? [at + 1] : [])))
  expect([reaches(0, 19_999), reaches(19_999, 0)]).toEqual([true, false])
})

test('a sub-node comes after what its host comes after, and not after its host', () => {
  const nodes = { Start: node('manualTrigger'), Agent: node('agent'), Model: node('lmChatOpenAi') }
  const workflow = analyse(flow(nodes, 'Start > Agent', 'Model ai_languageModel> Agent'), catalog)
  const [start, agent, model] = workflow.all
  expect([start, agent, model].map((each) => workflow.isUpstream(each, model))).toEqual([true, false, false])
})
