import { isBuiltIn } from '../../catalog/catalog.ts'
import { setTo } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { listed } from '../suggest.ts'
import { fitsVersion } from './versions.ts'

export const unknownVersion: Rule = {
  id: 'unknown-version',
  severity: 'error',
  description: "A node's version is one that this n8n release has. For a community node it is a warning.",
  repair: 'Sets the version of a type that has only one, if all the parameters belong to it.',
  check({ all, catalog }, report) {
    for (const node of all) {
      const versions = node.spec || !(node.version > 0) ? [] : catalog.versions(node.type)
      const [only, other] = versions
      if (only === undefined) continue
      const own = isBuiltIn(node.type)
      const source = own && catalog.release ? `n8n ${catalog.release}` : 'The catalogue'
      const message = `${source} has no version ${node.version} of ${catalog.shortName(node.type)}, only ${listed(versions, 30)}.`
      const sure = own && other === undefined && fitsVersion(node, only, catalog)
      report(within(node, 'typeVersion'), `${message} Use one of those, or sync with your n8n if it is newer.`, {
        severity: own ? 'error' : 'warning',
        fix: sure ? setTo(node.data, 'typeVersion', only) : undefined,
      })
    }
  },
}
