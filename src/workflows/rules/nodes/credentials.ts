import type { CredentialSlot } from '../../catalog/description.ts'
import type { Analysis, Node } from '../analysis.ts'

/** The credentials that each known node uses with its present settings. */
export const credentialsOf = ({ nodes }: Analysis): [Node, CredentialSlot[]][] =>
  nodes.flatMap((node) => (node.spec ? [[node, node.spec.credentials(node.parameters)]] : []))
