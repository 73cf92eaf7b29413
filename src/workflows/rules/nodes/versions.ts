import { isRecord } from '../../../core/values.ts'
import type { Catalog } from '../../catalog/catalog.ts'
import { fieldsOf, groupsOf, type Property } from '../../catalog/description.ts'
import type { Node } from '../analysis.ts'
import { isEmpty } from '../literal.ts'
import { listed } from '../suggest.ts'

function holds(property: Property | undefined, value: unknown): boolean {
  if (!property) return isEmpty(value)
  if (property.type === 'filter') return isRecord(value) && 'conditions' in value
  const inner = [...fieldsOf(property), ...groupsOf(property)]
  if (inner.length === 0 || isEmpty(value)) return true
  if (!isRecord(value)) return property.type === 'collection'
  return Object.keys(value).every((key) => inner.some(({ name }) => name === key))
}

/** Whether that version of the node's type would read all of its parameters. */
export function fitsVersion(
  { type, parameters }: Pick<Node, 'type' | 'parameters'>,
  version: number,
  catalog: Catalog,
): boolean {
  const view = catalog.node(type, version)?.view(parameters)
  return Object.entries(parameters).every(([key, value]) => holds(view?.property(key), value))
}

/** A sentence for a node whose parameters were written for another version, or nothing. */
export function versionAdvice(node: Node, catalog: Catalog): string {
  const fitting = catalog.versions(node.type).filter((version) => fitsVersion(node, version, catalog))
  if (fitting.length === 0 || fitting.includes(node.version)) return ''
  return ` These are the parameters of version ${listed(fitting, 30)}, not ${node.version}: change typeVersion, or rewrite them.`
}
