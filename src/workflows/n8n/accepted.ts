interface Field {
  type?: string
  enum?: unknown[]
}
export type Fields = Record<string, Field>

/** The fields that an n8n takes. It answers any other with a 400. */
export interface Accepted {
  create: Fields
  update: Fields
  node: Fields
  settings: Fields
  /** Whether a published workflow can be saved without going live. */
  holdsDrafts: boolean
}

const named = (names: string): Fields => Object.fromEntries(names.split(' ').map((name) => [name, {}]))

/** What every n8n since 1.0 takes, for one that does not describe its API. */
export const acceptedByAll: Accepted = {
  create: named('name nodes connections settings staticData'),
  update: named('name nodes connections settings staticData'),
  node: named(
    'id name type typeVersion position parameters credentials webhookId disabled notes notesInFlow executeOnce ' +
      'alwaysOutputData retryOnFail maxTries waitBetweenTries continueOnFail onError',
  ),
  settings: named(
    'saveExecutionProgress saveManualExecutions saveDataErrorExecution saveDataSuccessExecution executionTimeout ' +
      'errorWorkflow timezone executionOrder',
  ),
  holdsDrafts: false,
}

interface Schema extends Field {
  $ref?: string
  name?: string
  readOnly?: boolean
  items?: Schema
  properties?: Record<string, Schema>
}

interface Route {
  parameters?: Schema[]
  requestBody?: { content: Record<string, { schema: Schema }> }
}

interface Document {
  paths?: Record<string, { post?: Route; put?: Route }>
}

/** Reads an n8n's own OpenAPI document. It gives undefined where that does not describe workflows. */
export function acceptedIn(document: Document): Accepted | undefined {
  const resolved = (schema: Schema = {}): Schema => {
    const steps = schema.$ref?.split('/').slice(1)
    return steps ? resolved(steps.reduce((at, step) => at?.[step], Object(document))) : schema
  }
  const fields = (schema?: Schema): Fields =>
    Object.fromEntries(
      Object.entries(resolved(schema).properties ?? {})
        .map(([name, field]) => [name, resolved(field)] as const)
        .filter(([, field]) => !field.readOnly)
        .map(([name, field]) => [name, { type: field.type, enum: field.enum }]),
    )
  const paths = Object.entries(document.paths ?? {})
  const post = paths.find(([path]) => path === '/workflows')?.[1].post
  const put = paths.find(([path]) => /^\/workflows\/\{\w+\}$/.test(path))?.[1].put
  const [create, update] = [post, put].map((route) => resolved(route?.requestBody?.content['application/json']?.schema))
  const accepted = {
    create: fields(create),
    update: fields(update),
    node: fields(resolved(update?.properties?.nodes).items),
    settings: fields(update?.properties?.settings),
    holdsDrafts: put?.parameters?.some((parameter) => resolved(parameter).name === 'publishIfActive') ?? false,
  }
  return accepted.create.nodes && accepted.node.parameters ? accepted : undefined
}

/** Whether n8n takes this value there. Its editor stores some that its API refuses, such as "DEFAULT" for a switch. */
export function fits(fields: Fields, name: string, value: unknown): boolean {
  const field = Object.hasOwn(fields, name) ? fields[name] : undefined
  if (!field || value === null || value === undefined) return false
  if (field.enum) return field.enum.includes(value)
  return !['string', 'number', 'boolean'].includes(field.type ?? '') || typeof value === field.type
}
