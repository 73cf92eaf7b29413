import type { CredentialSlot } from '../../catalog/description.ts'
import type { Analysis, Node } from '../analysis.ts'

/** The credentials that each known node which may have any uses with its present settings. */
export const credentialsOf = ({ nodes }: Analysis): [Node, CredentialSlot[]][] =>
  nodes
    .filter(
      ({ spec, data, view }) =>
        spec?.description.credentials || (spec && data.credentials) || view?.given.authentication,
    )
    .map((node) => [node, node.spec?.credentials(node.view ?? {}) ?? []])
