import { STATUS_CODES } from 'node:http'
import { isRecord } from '../../core/values.ts'
import { jsonIn } from '../n8n/json.ts'
import { isExpression, splitExpression } from '../script/parse.ts'
import type { Parameters, WorkflowNode } from '../workflow.ts'
import { binaryOf, failure, type Given, itemsOf, type Reply } from './replies.ts'

/** Versions 1 and 2 have other parameters, and are shown as any other node is. */
export const isHttpRequest = ({ type, typeVersion }: WorkflowNode): boolean =>
  type === 'n8n-nodes-base.httpRequest' && typeVersion >= 3

const inside = (value: unknown, ...keys: string[]): Parameters =>
  Object(keys.reduce((at, key) => Object(at)[key], value))

/** The request of an HTTP Request node, with its expressions still in it. `parameters` are those that n8n reads. */
export const requestOf = (parameters: Parameters): Parameters => ({
  method: parameters.method,
  url: parameters.url,
  query: parameters.jsonQuery ?? inside(parameters.queryParameters).parameters,
  headers: parameters.jsonHeaders ?? inside(parameters.headerParameters).parameters,
  fields: inside(parameters.bodyParameters).parameters,
  json: parameters.jsonBody,
  raw: parameters.body,
  file: parameters.inputDataFieldName,
})

const parsed = (value: unknown) => (typeof value === 'string' ? (jsonIn(value) ?? value) : value)

const fromPairs = (pairs: unknown) =>
  Array.isArray(pairs)
    ? Object.fromEntries(
        pairs
          .filter((pair) => pair.name)
          .map(({ name, value, inputDataFieldName: file }) => [name, file ? `(file in ${file})` : value]),
      )
    : parsed(pairs)

/** A request whose expressions n8n has worked out, as it would have gone. */
export function sentRequest({ method, url, query, headers, fields, json, raw, file }: Parameters): Parameters {
  const pairs = Object.entries(Object(fromPairs(query))).map(([name, value]) => `${name}=${value ?? ''}`)
  const joint = pairs.length === 0 ? '' : String(url).includes('?') ? '&' : '?'
  const body = fromPairs(fields) ?? parsed(json) ?? raw ?? (file && `(file in ${file})`)
  return { method, url: `${url ?? ''}${joint}${pairs.join('&')}`, headers: fromPairs(headers), body }
}

/** What an HTTP Request node with these parameters makes of a response. */
export function httpReply(given: Given, parameters: Parameters = {}): Reply {
  if (given.$error !== undefined) return failure(given.$error, { error: { message: given.$error, name: 'Error' } })
  const options = inside(parameters, 'options', 'response', 'response')
  const { fullResponse, neverError, responseFormat: format } = options
  const field = String(options.outputPropertyName ?? 'data')
  const { $status: statusCode = 200, $body = {} } = given
  const body = format === 'json' ? parsed($body) : $body
  const text = typeof body === 'string' ? body : JSON.stringify(body)
  const type = given.$file?.mimeType ?? (typeof body === 'string' ? 'text/plain' : 'application/json')
  const named = Object.entries(given.$headers ?? {}).map(([name, value]) => [name.toLowerCase(), value])
  const headers = { 'content-type': type, ...Object.fromEntries(named) }
  const response = { body, statusCode, headers }

  if (statusCode >= 400 && !neverError) {
    const message = `${statusCode} - ${JSON.stringify(text)}`
    const code = statusCode < 500 ? 'ERR_BAD_REQUEST' : 'ERR_BAD_RESPONSE'
    const json = { error: { message, name: 'AxiosError', code, status: statusCode } }
    return { ...failure(`The service answered with status ${statusCode}`, json), response }
  }
  const about = fullResponse ? { headers, statusCode, statusMessage: STATUS_CODES[statusCode] } : {}
  if (given.$file || format === 'file') {
    const binary = binaryOf({ $file: given.$file ?? { text, mimeType: type, field } }, field)
    return { items: [{ json: about, binary }], keep: !fullResponse, response }
  }
  if (format === 'text' || typeof body === 'string') return { items: [{ json: { [field]: text, ...about } }], response }
  return { items: fullResponse ? [{ json: { body, ...about } }] : itemsOf(body), response }
}

/** A parameter's value as JavaScript. As in n8n, a part that fails comes to nothing. */
function asScript(value: unknown): string {
  if (!isExpression(value)) return JSON.stringify(value ?? null)
  const parts: string[] = []
  let at = 1
  for (const { start, end } of splitExpression(value)) {
    if (start - 2 > at) parts.push(JSON.stringify(value.slice(at, start - 2)))
    parts.push(`attempt(() => (${value.slice(start, end)}\n))`)
    at = end + 2
  }
  if (at < value.trimEnd().length) parts.push(JSON.stringify(value.slice(at)))
  return parts.length === 1 ? String(parts[0]) : `[${parts.join(', ')}].join('')`
}

/** The node's pagination as the text of a function, which tells the next request and whether the last was the last. */
export function pagerOf(parameters: Parameters): string | undefined {
  const paging = inside(parameters, 'options', 'pagination', 'pagination')
  if (!paging.paginationMode || paging.paginationMode === 'off') return undefined
  const changes = [inside(paging, 'parameters').parameters].flat().filter(isRecord)
  const query = changes
    .filter(({ type }) => type === 'qs')
    .map(({ name, value }) => `[${asScript(name)}]: ${asScript(value)}`)
  const codes = String(paging.statusCodesWhenComplete).split(',').map(Number)
  const done = {
    responseIsEmpty: 'Array.isArray($response.body) ? !$response.body.length : !$response.body',
    receiveSpecificStatusCodes: `${JSON.stringify(codes)}.includes($response.statusCode)`,
  }[String(paging.paginationCompleteWhen)]
  const complete = done ?? `(${asScript(paging.completeExpression)}) && $response.statusCode < 300`
  const most = paging.limitPagesFetched ? asScript(paging.maxRequests) : 'Infinity'
  return `($json, $request, $response, $pageCount) => ({ url: ${asScript(paging.nextURL)}, query: { ${query.join(', ')} }, done: $pageCount >= ${most} || (${complete}) })`
}
