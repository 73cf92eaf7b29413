import { describe, expect, test } from 'vitest'
import { checkWorkflow } from '../src/workflows/rules/check.ts'
import { repairWorkflow } from '../src/workflows/rules/repair.ts'
import { connectionsOf } from '../src/workflows/workflow.ts'
import { catalog } from './catalog.ts'

/** A node of a short or full type, such as `set` or `set@2`. `rest` holds its other fields. */
export function node(type, parameters = {}, rest = {}) {
  const [, name, version] = type.match(/^(.+?)(?:@([\d.]+))?$/)
  const full = catalog.resolve(name) ?? name
  const typeVersion = version ? Number(version) : (catalog.defaultVersion(full) ?? 1)
  return { type: full, typeVersion, position: [0, 0], parameters, ...rest }
}

/**
 * A workflow of nodes by name. A link is `A > B`, `If:1 > Merge:1` or `Model ai_languageModel> Agent`, and links chain.
 * With no links given, the nodes run one after another.
 */
export function flow(nodes, ...links) {
  const chains = links.length > 0 ? links : [Object.keys(nodes).join(' > ')]
  const parsed = chains.flatMap((chain) => {
    const parts = chain.split(/ (\w*)> /)
    return parts.flatMap((type, at) => {
      if (at % 2 === 0) return []
      const [from, output = 0] = parts[at - 1].split(':')
      const [to, index = 0] = parts[at + 1].split(':')
      const input = at + 2 === parts.length ? Number(index) : 0
      return [{ from, output: Number(output), to, input, type: type || 'main' }]
    })
  })
  return {
    name: 'Test',
    nodes: Object.entries(nodes).map(([name, each]) => ({ name, ...each })),
    connections: connectionsOf(parsed),
    settings: {},
  }
}

/** One node, named Node, after a manual trigger. */
export const single = (type, parameters = {}, rest = {}) =>
  flow({ Start: node('manualTrigger'), Node: node(type, parameters, rest) })

/**
 * A table of cases by title. `valid` holds workflows that draw nothing from this rule. `invalid` holds
 * `[workflow, expected, repaired]`: a pattern for the message or fields of the issue, then what repair must give.
 * Without the last, this rule must repair nothing.
 */
export function testRule(id, { valid = {}, invalid = {} }) {
  const own = (list) => list.filter(({ rule }) => rule === id)
  describe(id, () => {
    for (const [title, workflow] of Object.entries(valid)) {
      test(`allows ${title}`, () => expect(own(checkWorkflow(workflow, catalog))).toEqual([]))
    }
    for (const [title, [workflow, expected, repaired]] of Object.entries(invalid)) {
      test(`finds ${title}`, () => {
        const { message = /./, ...fields } = expected instanceof RegExp ? { message: expected } : expected
        expect(own(checkWorkflow(workflow, catalog))).toMatchObject([
          { ...fields, message: expect.stringMatching(message) },
        ])
        const result = repairWorkflow(workflow, catalog)
        if (!repaired) return expect(own(result.fixes)).toEqual([])
        expect(result.workflow).toEqual(repaired)
        expect(own(result.issues)).toEqual([])
      })
    }
  })
}
