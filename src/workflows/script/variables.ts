import { boolean, date, exactly, functionOf, listOf, number, type Shape, text, unknown } from './shape.ts'

/** Where a script runs: in a parameter, or in Code that gets all items or one. */
export type Place = 'expression' | 'all-items' | 'each-item' | 'function' | 'function-item' | 'tool'

/** What a script can see of the workflow around it. */
export interface Surroundings {
  place: Place
  /** The `json` of the items that come in. */
  input(): Shape
  /** The `json` of the items of a node. */
  output(name: string): Shape
}

const words = (list: string) => list.split(/\s+/)
const own = (label: string, fields: Record<string, Shape>) => exactly(fields, { label })
const opaque = (list: string) => Object.fromEntries(words(list).map((name) => [name, unknown]))

/** These are built for each use in a script, so they are built with no spread and no loop. */
const labelled = (label: string, fields: Map<string, Shape>, source?: string): Shape => ({
  type: 'object',
  fields,
  complete: 'sure',
  source,
  label,
})

const holding = (json: Shape) => new Map().set('json', json).set('binary', unknown)

export const itemLabel = 'An item'
const itemOf = (json: Shape) =>
  labelled(itemLabel, holding(json).set('pairedItem', unknown).set('error', unknown).set('index', unknown), json.source)

function itemsOf(json: Shape): Map<string, Shape> {
  const item = itemOf(json)
  const one = functionOf(item)
  const items = new Map()
    .set('item', item)
    .set('first', one)
    .set('last', one)
    .set('all', functionOf(listOf(item)))
  return items.set('context', unknown).set('params', unknown)
}

/** What each way of naming a node gives. */
export function nodeHandle(via: '$' | '$items' | '$node', json: Shape): Shape {
  if (via === '$items') return listOf(itemOf(json))
  if (via === '$node') {
    const fields = holding(json).set('data', json).set('context', unknown).set('parameter', unknown)
    return labelled('$node[…]', fields.set('runIndex', number))
  }
  const items = itemsOf(json)
  const one = items.get('first') ?? unknown
  return labelled('$(…)', items.set('itemMatching', one).set('pairedItem', one).set('isExecuted', boolean))
}

const fixed: Record<string, Shape> = {
  ...opaque(`$ $node $item $items $binary $env $vars $secrets $self $parameter $rawParameter $tool $agentInfo
    $evaluation $evaluateExpression $fromAI $fromAi $fromai $jmespath $jmesPath $getPairedItem $nodeId $webhookId
    $executionId $resumeWebhookUrl $position $thisItem $thisItemIndex $thisRunIndex DateTime Duration Interval`),
  $now: date,
  $today: date,
  $mode: text,
  $runIndex: number,
  $itemIndex: number,
  $nodeVersion: number,
  $workflow: own('$workflow', { id: text, name: text, active: boolean }),
  $prevNode: own('$prevNode', { name: text, outputIndex: number, runIndex: number }),
  $execution: own('$execution', { id: text, mode: text, resumeUrl: text, resumeFormUrl: text, customData: unknown }),
}

const standard = `undefined NaN Infinity Object Array String Number Boolean Symbol BigInt Math JSON Date RegExp Intl Map Set
  WeakMap WeakSet Error TypeError RangeError SyntaxError ReferenceError EvalError URIError isNaN isFinite parseInt
  parseFloat encodeURI encodeURIComponent decodeURI decodeURIComponent ArrayBuffer SharedArrayBuffer Atomics DataView
  Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array
  BigInt64Array BigUint64Array arguments`

// Some of these exist only in certain parameters, such as those of paging and of declarative nodes.
const inExpressions = `$if $ifEmpty $min $max $average $not min max not average numberList zip toPathSegment process
  $response $responseItem $request $pageCount $credentials $value $index $parent $version $fields`

const inCode = `require module exports console global globalThis helpers Buffer setTimeout setInterval setImmediate
  clearTimeout clearInterval clearImmediate btoa atob TextDecoder TextDecoderStream TextEncoder TextEncoderStream
  FormData Promise Reflect Proxy Function eval escape unescape AggregateError WeakRef FinalizationRegistry Iterator
  WebAssembly $getWorkflowStaticData`

const inFunctions =
  'getNodeParameter getWorkflowStaticData getBinaryData getBinaryDataAsync setBinaryData setBinaryDataAsync'

const table = (...lists: string[]) => new Map(Object.entries({ ...opaque([standard, ...lists].join(' ')), ...fixed }))
const codeVariables = table(inCode)
const functionVariables = table(inCode, inFunctions)
const variables: Record<Place, Map<string, Shape>> = {
  expression: table(inExpressions),
  'all-items': codeVariables,
  'each-item': codeVariables,
  function: functionVariables,
  'function-item': functionVariables,
  tool: table(inCode, 'query items'),
}

/** One of the variables that n8n gives a script, or undefined where it gives none of that name. */
export function variable(name: string, { place, input }: Surroundings): Shape | undefined {
  if (name === '$json' || name === '$data') return input()
  if (name === '$input') return labelled('$input', itemsOf(input()))
  if (name === 'items' && (place === 'all-items' || place === 'function')) return listOf(itemOf(input()))
  if (name === 'item' && place === 'each-item') return itemOf(input())
  if (name === 'item' && place === 'function-item') return input()
  return variables[place].get(name)
}

export const variableNames = (place: Place): string[] => ['$json', '$input', ...variables[place].keys()]
