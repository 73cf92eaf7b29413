/** From least to most allowed. */
export const roles = ['viewer', 'runner', 'editor', 'admin'] as const
export type Role = (typeof roles)[number]

export const defaultWorkspace = 'default'

/** A workspace's name is also the name of its folder, on any file system. */
export const workspaceName = /^[a-z0-9][a-z0-9-]{0,39}$/

export interface Caller {
  /** A person approves; an agent proposes. A typed command and a program that holds the SDK are the person. */
  kind: 'person' | 'agent'
  /** The actor in the audit trail: a surface, an MCP client or a token. */
  name: string
  role: Role
  workspace: string
  /** Tells one connection's calls from another's. */
  session: string
  /** Reaches Flowjig over the network, so may neither name the server's files nor start its commands. */
  remote?: boolean
  /** The macro whose step this is. */
  macro?: string
}

/** A caller on this machine, where one person owns everything. */
export const localCaller = (kind: Caller['kind'], name: string): Caller => ({
  kind,
  name,
  role: 'admin',
  workspace: defaultWorkspace,
  session: name,
})
