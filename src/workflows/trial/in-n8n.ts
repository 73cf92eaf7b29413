import { parseCode } from '../script/parse.ts'
import type { Reply, Route } from './replies.ts'

// The JavaScript that a trial's Code nodes run inside n8n.

const literal = (value: unknown) => `JSON.parse(${JSON.stringify(JSON.stringify(value))})`

/** Requests that only the running code knows of go into the execution's custom data, which holds ten short texts. */
export const notePrefix = (id: number): string => `flowjig_${id}_`

const requests = (id: number, routes: Route[]) => `
  const routes = ${literal(routes)};
  const lineOf = (method, url, query) => {
    const pairs = Object.entries(query ?? {}).map(([name, value]) => name + '=' + (value ?? ''));
    return String(method).toUpperCase() + ' ' + url + (pairs.length ? (String(url).includes('?') ? '&' : '?') + pairs.join('&') : '');
  };
  const routeFor = (line) => routes.find(({ pattern }) => new RegExp(pattern).test(line));
  const note = (text) => {
    try { $execution.customData.set('${notePrefix(id)}' + Object.keys($execution.customData.getAll()).length, text.slice(0, 512)) } catch {}
  };`

const harmlessHelpers =
  'assertBinaryData getBinaryDataBuffer prepareBinaryData setBinaryDataBuffer binaryToString returnJsonArray normalizeItems'
const harmlessModules =
  'assert buffer crypto events path querystring stream string_decoder url util zlib date-fns dayjs lodash luxon moment uuid'

/**
 * Runs code with its ways out replaced. n8n's sandbox hands code just two, `helpers` and `require`, and both are
 * swapped before it starts, so it does not matter how the code spells a call. Requests get the trial's replies.
 */
export function guarded(code: string, id: number, routes: Route[]): string {
  const { error } = parseCode(code)
  // Text that does not parse by itself could close the function that holds it.
  if (error) return `throw new SyntaxError(${JSON.stringify(`Invalid syntax: ${error.message}`)})`
  const guard = `
    if (typeof fetch !== 'undefined') throw new Error('This n8n runs code outside its sandbox, so a trial cannot keep it in. Give the node an output, or use the local n8n');
    ${requests(id, routes)}
    let unanswered;
    const request = (parses) => async (...given) => {
      const options = Object.assign({}, ...given.map((each) => (typeof each === 'string' ? { url: each } : each)));
      const line = lineOf(options.method ?? 'GET', (options.baseURL ?? '') + (options.url ?? options.uri), options.qs);
      note(options.body === undefined ? line : line + ' ' + JSON.stringify(options.body));
      const reply = routeFor(line)?.replies[0];
      if (!reply) unanswered = line.split('?')[0];
      const { response = { body: {}, statusCode: 200, headers: {} }, error } = reply ?? {};
      if (error && !options.ignoreHttpStatusErrors) throw new Error(error.message);
      const body = parses || options.json || typeof response.body === 'string' ? response.body : JSON.stringify(response.body);
      return options.returnFullResponse || options.resolveWithFullResponse ? { ...response, body } : body;
    };
    const [real, load, later] = [helpers, require, setTimeout];
    const safe = { httpRequest: request(true), request: request(false) };
    for (const name of ${JSON.stringify(harmlessHelpers.split(' '))}) safe[name] = real[name];
    const safeRequire = (name) => {
      if (typeof name === 'string' && ${JSON.stringify(harmlessModules.split(' '))}.includes(name.replace('node:', ''))) return load(name);
      throw new Error('A trial does not load the module ' + String(name).replace('node:', '') + '. Give the node an output, or let it run for real');
    };
    helpers = safe; require = safeRequire;
    if (helpers !== safe || require !== safeRequire || (this.helpers ?? safe) !== safe) throw new Error('A trial cannot keep code in on this n8n. Give the node an output');
    const failed = (error) => {
      if (!unanswered || !error?.stack) throw error;
      const message = error.message + ' (the trial answered ' + unanswered + ' with {})';
      error.stack = error.stack.replace(error.message, () => message);
      error.message = message;
      throw error;
    };
    return { failed, soon: (run, _, ...rest) => later(run, 0, ...rest) };`
  // All on the code's first line, and under the name of n8n's own wrapper, so that line numbers in errors hold.
  const start = `const $trial = (() => { ${guard.replace(/\n\s*/g, ' ')} })(); return async function VmCodeWrapper(module, setTimeout) {`
  return `${start}${code}\n}.call(this, undefined, $trial.soon).catch($trial.failed)`
}

export interface Plan {
  /** The node that works out this one's parameters. */
  probe?: string
  /** For the incoming items in turn; the last one repeats. */
  replies: Reply[]
  /** Whether an error becomes an item. */
  continues?: boolean
  /** Whether all the items together get one reply. */
  once?: boolean
  /** Whether each item is wrapped with the number of its output. */
  branches?: boolean
  http?: boolean
  /** The digest of the header without which a trigger does nothing. */
  digest?: string
}

/** n8n 1 cuts an error's message at its last colon, so a stand-in throws this look-alike in its place. */
export const colon = '\uA789'

const mostRuns = 250
const mostPages = 50

/** The code of a stand-in. It gives each incoming item its reply, paired with that item. */
export const standInCode = (plan: Plan, id: number, routes: Route[] = [], pager = 'undefined'): string => `
  const plan = ${literal(plan)};
  ${requests(id, routes)}
  if (plan.digest && $input.first().json.digest !== plan.digest) throw new Error('This is not the call of the trial');
  if ($runIndex >= ${mostRuns}) throw new Error('It has run ${mostRuns} times: with these outputs its loop may never end');
  const attempt = (work) => { try { return work() } catch {} };
  const pager = ${pager};
  const failure = (message) => ({ error: { message, json: { error: message } } });
  const inTurn = (key, replies) => {
    if (replies.length === 1) return replies[0];
    const turns = $getWorkflowStaticData('node');
    turns[key] = (turns[key] ?? 0) + 1;
    return replies[Math.min(turns[key], replies.length) - 1];
  };
  const answer = (line) => {
    const route = routeFor(line);
    return route ? inTurn(route.pattern, route.replies) : inTurn('turn', plan.replies);
  };
  function call(sent, json) {
    for (const [field, label] of [['json', 'JSON Body'], ['query', 'JSON query'], ['headers', 'JSON headers']]) {
      if (typeof sent[field] === 'string' && attempt(() => JSON.parse(sent[field])) === undefined) {
        return [failure('The value in the "' + label + '" field is not valid JSON')];
      }
    }
    if (!/^(https?:\\/\\/|\\{\\{)/.test(String(sent.url).trim())) return [failure('Invalid URL: ' + (sent.url ?? '(empty)'))];
    const query = Array.isArray(sent.query)
      ? Object.fromEntries(sent.query.filter(({ name }) => name).map(({ name, value }) => [name, value]))
      : typeof sent.query === 'string' ? JSON.parse(sent.query) : sent.query;
    if (!pager || routes.length === 0) return [answer(lineOf(sent.method, sent.url, query))];
    const pages = [];
    for (let next = pager(json, sent, {}, 0); pages.length < ${mostPages}; ) {
      const line = lineOf(sent.method, next.url || sent.url, { ...query, ...next.query });
      if (pages.length === 0 && !routeFor(line)) return [answer(line)];
      note(line);
      if (!routeFor(line)) return [failure('Pagination went on to ' + line + ', for which no reply is given')];
      const reply = answer(line);
      if (!reply.response) return [reply];
      next = pager(json, sent, reply.response, pages.length + 1);
      if (reply.error && !next.done) return [reply];
      pages.push(reply.error ? { items: [{ json: Object(reply.response.body) }] } : reply);
      if (next.done) return pages;
    }
    return [failure('Pagination did not end in ${mostPages} pages')];
  }
  const worked = ${plan.probe ? `attempt(() => $(${JSON.stringify(plan.probe)}).all(0, $runIndex)) ?? []` : '[]'};
  return $input.all().slice(0, plan.once ? 1 : undefined).flatMap((item, index) => {
    const { sent, error } = worked[index]?.json ?? {};
    const replies = error ? [failure(String(error))] : plan.http && sent ? call(sent, item.json) : [inTurn('turn', plan.replies)];
    return replies.flatMap(({ items, keep, row, output = 0, error }) => {
      if (error && !plan.continues) throw new Error(error.message.replaceAll(':', '${colon}') + ' [item ' + index + ']');
      return (error ? [{ json: error.json }] : items).map(({ json, binary }) => {
        const made = row ? sent?.item ?? sent?.columns?.value ?? json : keep ? { ...item.json, ...json } : json;
        const files = keep && item.binary ? { ...item.binary, ...binary } : binary;
        return { json: plan.branches ? { output, json: made } : made, ...(files && { binary: files }), pairedItem: { item: index } };
      });
    });
  });`

export const unwrapCode =
  'return $input.all().map(({ json, binary }, item) => ({ json: json.json, ...(binary && { binary }), pairedItem: { item } }))'
