import { setTo } from '../fixes.ts'
import { literalIn } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { listed, quote } from '../suggest.ts'

export const versionFormat: Rule = {
  id: 'version-format',
  severity: 'error',
  description: 'Each node has a typeVersion, a number above zero.',
  repair: 'Takes a number out of quotes, and fills in the version of a type that has only one.',
  check({ all, catalog }, report) {
    for (const node of all) {
      if (node.version > 0 && Number.isFinite(node.version)) continue
      const given = node.data.typeVersion
      const versions = catalog.versions(node.type)
      const spelt = literalIn(given)
      const meant = typeof spelt === 'number' && spelt > 0 ? spelt : versions.length === 1 ? versions[0] : undefined
      const problem = given === undefined ? 'The node has no typeVersion' : `typeVersion cannot be ${quote(given)}`
      const advice = versions.length > 0 ? `Use one of ${listed(versions, 30)}` : 'Use a number, such as 1'
      report(within(node, 'typeVersion'), `${problem}. ${advice}.`, {
        fix: meant ? setTo(node.data, 'typeVersion', meant) : undefined,
      })
    }
  },
}
