import { type Catalog, isBuiltIn } from '../../catalog/catalog.ts'
import type { Node } from '../analysis.ts'
import { closest, quote, spelling } from '../suggest.ts'

/** n8n loads nodes from packages named `n8n-nodes-…`, and from its custom folder. */
export const wellFormed = /^(?:(?:@[\w.-]+\/)?n8n-nodes-[\w.-]+|CUSTOM)\.[^.\s]+$/

/** Whether a type is n8n's own or mistakes the name of n8n's package, and so is no community node. */
export const claimsBuiltIn = (type: string): boolean => /^(@n8n\/)?n8n-nodes-(base|langchain)\./i.test(type)

const nameOf = (type: string) => type.slice(type.lastIndexOf('.') + 1)

/** The type of n8n's that has this very name, but for its package, letter case and separators. */
export function typeMeant({ type, version }: Node, catalog: Catalog): string | undefined {
  const name = spelling(nameOf(type))
  const named = catalog.types.filter((each) => nameOf(each).toLowerCase() === name && isBuiltIn(each))
  if (named.length < 2) return named[0]
  // Both packages have a node named code, and one named openAi.
  const prefixed = named.filter((each) => each.endsWith(type.replace(/^@n8n\//, '')) && type.includes('.'))
  const fitting = prefixed.length > 0 ? prefixed : named.filter((each) => catalog.versions(each).includes(version))
  return fitting.length === 1 ? fitting[0] : undefined
}

/** A sentence that suggests a type, or else says how to find one. */
export function similarType({ type }: Node, catalog: Catalog): string {
  const offered = catalog.types.filter((each) => /Tool$/.test(each) === /Tool$/.test(type))
  const name = closest(nameOf(type), offered.map(nameOf))
  return name ? ` Did you mean ${quote(catalog.resolve(name))}?` : ' Find one with a node search.'
}
