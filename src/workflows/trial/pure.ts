import type { NodeType } from '../catalog/node-type.ts'
import type { WorkflowNode } from '../workflow.ts'

const base = (names: string) => new Set(names.split(' ').map((name) => `n8n-nodes-base.${name}`))

/** Nodes that work on their input alone. Any type that is not named here gets a stand-in. */
const pure = base(
  'set if filter switch merge noOp splitOut aggregate summarize sort limit removeDuplicates splitInBatches ' +
    'compareDatasets itemLists renameKeys dateTime crypto html htmlExtract markdown xml convertToFile ' +
    'extractFromFile moveBinaryData spreadsheetFile readPDF compression iCal stopAndError respondToWebhook executionData',
)

const scripted = base('code aiTransform function functionItem')

const sqlWords =
  'select|from|join|on|where|and|or|not|in|as|by|having|exists|when|then|else|union|all|distinct|count|sum|avg|min|max|' +
  'first|last|round|abs|lower|upper|trim|len|length|concat|substring|coalesce|ifnull|nullif|iif|cast'

const callOrSource = [
  // A bracket that follows anything but a keyword, a plain function or an operator.
  `(?<!\\b(${sqlWords})\\s*|[=<>+*,(-]\\s*)\\(`,
  // A table that is no input, or one that is named by a text.
  '\\b(from|join)\\b(?!\\s*(input\\d+\\b|\\(\\s*select\\b))',
  '\\bfrom\\b.*,\\s*[^\\w\\s]',
  // Writing, a second statement, JavaScript, a variable, an expression or a comment.
  '\\binto\\b|[;`@]|->|\\{\\{|/\\*|--',
].join('|')

/** Merge's SQL engine can also read and write files and URLs, and run JavaScript. A plain query does neither. */
function isPlainQuery(query: unknown): boolean {
  const text = String(query)
    .trim()
    .replace(/;$/, '')
    .replace(/\bin\s*\((\s*'[\w ]*'\s*,?)+\)/gi, 'in (1)')
  return /^select\b/i.test(text) && !new RegExp(callOrSource, 'is').test(text)
}

/** Whether a node may run as it is. One that uses a credential may not, even to sign something. */
export function isPure({ type, parameters }: WorkflowNode, known: NodeType | undefined): boolean {
  if (!known || !pure.has(type) || known.credentials(parameters).length > 0) return false
  const query = type.endsWith('.merge') ? parameters.query : undefined
  return query === undefined || isPlainQuery(query)
}

/** Whether a node is JavaScript, which runs with its ways out closed. Python cannot be, and gets a stand-in. */
export const isScript = ({ type, parameters }: WorkflowNode, known: NodeType | undefined): boolean =>
  !!known && scripted.has(type) && (parameters.language ?? 'javaScript') === 'javaScript'

export const isTimedWait = ({ type, parameters }: WorkflowNode): boolean =>
  type === 'n8n-nodes-base.wait' && !['webhook', 'form'].includes(String(parameters.resume))

/** Where the catalogue lacks the type or its version, the name tells. Start began workflows before n8n 1.0. */
export const isTrigger = ({ type }: WorkflowNode, known: NodeType | undefined): boolean =>
  known?.isTrigger ?? /(Trigger|\.webhook|\.start)$/.test(type)
