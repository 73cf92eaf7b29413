import { builtInPackages, type Catalog, isBuiltIn } from '../../catalog/catalog.ts'
import type { Node } from '../analysis.ts'
import { setTo } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { fitsVersion } from './versions.ts'

/** The node of the same name in n8n's other package, if that is the one with this version and these parameters. */
function namesakeOf(node: Node, catalog: Catalog): string | undefined {
  const types = builtInPackages.map((name) => name + node.type.slice(node.type.lastIndexOf('.')))
  const fits = (type: string) =>
    catalog.node(type, node.version) && fitsVersion({ ...node, type }, node.version, catalog)
  return isBuiltIn(node.type) ? types.find(fits) : undefined
}

export const unknownVersion: Rule = {
  id: 'unknown-version',
  severity: 'error',
  description: "A node's version is one that this n8n release has. For a community node it is a warning.",
  repair:
    'Sets the version of a type that has only one, or the package of one that is in both, if all the parameters fit.',
  check({ all, catalog }, report) {
    for (const node of all) {
      const versions = node.spec || !(node.version > 0) ? [] : catalog.versions(node.type)
      const [only, other] = versions
      if (only === undefined) continue
      const place = within(node, 'typeVersion')
      const namesake = namesakeOf(node, catalog)
      if (namesake) {
        report(place, `This version and its parameters are those of ${quote(namesake)}. Use that type.`, {
          fix: setTo(node.data, 'type', namesake),
        })
        continue
      }
      const own = isBuiltIn(node.type)
      const source = own && catalog.release ? `n8n ${catalog.release}` : 'The catalogue'
      const message = `${source} has no version ${node.version} of ${catalog.shortName(node.type)}, only ${listed(versions, 30)}.`
      const sure = own && other === undefined && fitsVersion(node, only, catalog)
      report(place, `${message} Use one of those, or sync with your n8n if it is newer.`, {
        severity: own ? 'error' : 'warning',
        fix: sure ? setTo(node.data, 'typeVersion', only) : undefined,
      })
    }
  },
}
