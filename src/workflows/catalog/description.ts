/** n8n's own description of a node type, less what only its editor and its engine use. */
export interface NodeDescription {
  /** The full type name, such as `n8n-nodes-base.slack`. */
  name: string
  displayName: string
  description: string
  group: string[]
  version: number | number[]
  defaultVersion?: number
  defaults?: { name?: string }
  /** A list, or an expression over the parameters. */
  inputs: (string | Port)[] | string
  outputs: (string | Port)[] | string
  inputNames?: string[]
  outputNames?: string[]
  requiredInputs?: number | number[] | string
  properties: Property[]
  credentials?: CredentialSlot[]
  webhooks?: ({ name: string; httpMethod: string; path: string; restartWebhook?: boolean } & Record<string, unknown>)[]
  polling?: boolean
  /** Kept for old workflows, and no longer offered. */
  hidden?: boolean
  maxNodes?: number
  usableAsTool?: boolean | { replacements?: Partial<NodeDescription> }
  features?: Record<string, { '@version': unknown[] }>
  codex?: { alias?: string[]; categories?: string[]; subcategories?: Record<string, string[]> }
}

export interface Port {
  /** `main`, or a kind of AI attachment such as `ai_tool`. */
  type: string
  displayName?: string
  required?: boolean
  maxConnections?: number
  filter?: { nodes?: string[]; excludedNodes?: string[] }
  category?: 'error'
}

/** By parameter name, `/name` from the top, `@version`, `@tool` or `@feature`: the values or `{_cnd}` tests that match. */
export interface DisplayOptions {
  show?: Record<string, unknown[]>
  hide?: Record<string, unknown[]>
}

export interface CredentialSlot {
  name: string
  required?: boolean
  displayOptions?: DisplayOptions
}

export interface Property {
  name: string
  displayName: string
  type: string
  default?: unknown
  description?: string
  placeholder?: string
  required?: boolean
  displayOptions?: DisplayOptions
  /** Read it with `choicesOf`, `fieldsOf` or `groupsOf`, by the property's type. */
  options?: (Choice | Property | Group)[]
  typeOptions?: {
    multipleValues?: boolean
    loadOptionsMethod?: string
    loadOptions?: unknown
    minValue?: number
    maxValue?: number
    editor?: string
    password?: boolean
    resourceMapper?: { mode?: string; supportAutoMap?: boolean } & Record<string, unknown>
    filter?: Record<string, unknown>
  } & Record<string, unknown>
  /** The ways in which a resource locator names its target. */
  modes?: {
    name: string
    type: string
    placeholder?: string
    validation?: { type: string; properties: { regex: string; errorMessage?: string } }[]
    extractValue?: { type: string; regex: string }
  }[]
  noDataExpression?: boolean
  validateType?: string
  ignoreValidationDuringExecution?: boolean
  allowArbitraryValues?: boolean
  requiresDataPath?: 'single' | 'multiple'
  isNodeSetting?: boolean
  credentialTypes?: string[]
}

export interface Choice {
  name: string
  value: string | number | boolean
  action?: string
  description?: string
  displayOptions?: DisplayOptions
}

/** One named entry of a `fixedCollection`. */
export interface Group {
  name: string
  displayName: string
  values: Property[]
}

/** The part of JSON Schema that n8n's output schemas use. */
export interface OutputSchema {
  type?: string | string[]
  properties?: Record<string, OutputSchema>
  items?: OutputSchema
}

export interface CredentialType {
  name: string
  displayName: string
  extends?: string[]
}

const none: never[] = []

/** What an `options` or `multiOptions` property offers. */
export const choicesOf = (property: Property): Choice[] =>
  property.type === 'options' || property.type === 'multiOptions' ? ((property.options as Choice[]) ?? none) : none

/** What a `collection` may hold. */
export const fieldsOf = (property: Property): Property[] =>
  property.type === 'collection' ? ((property.options as Property[]) ?? none) : none

/** What a `fixedCollection` may hold. */
export const groupsOf = (property: Property): Group[] =>
  property.type === 'fixedCollection' ? ((property.options as Group[]) ?? none) : none

/** Whether its choices come from the service at run time, so that any value may be right. */
export const hasOpenChoices = ({ typeOptions, allowArbitraryValues }: Property): boolean =>
  Boolean(typeOptions?.loadOptionsMethod || typeOptions?.loadOptions || allowArbitraryValues)

const decorations = new Set(['notice', 'callout', 'button', 'curlImport', 'credentials'])

/** Whether it only draws something in the editor, and holds no value. */
export const isDecoration = (property: Property): boolean => decorations.has(property.type)
