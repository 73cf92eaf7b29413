import { FlowjigError } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { loadCatalog } from '../catalog/load.ts'
import { type Compiled, compileDraft } from './compile.ts'
import { checkNodeCount } from './limits.ts'
import { parameterKeys } from './node.ts'
import { type Given, jsonSource, lazy, type Source } from './source.ts'
import { type Origin, type Path, positionsIn, spanAt } from './spots.ts'
import { isFields, untagged } from './values.ts'
import { writeDraft } from './write.ts'
import { parseYaml } from './yaml.ts'

/** What a draft without `format` is in. */
const formatVersion = 1

/** n8n's JSON with a trailing comma, or saved as YAML. */
const isLooseJson = (value: unknown) => isFields(value) && Array.isArray(value.nodes) && isFields(value.connections)

/** What in a draft stands for a place in its compiled workflow. */
function originOf({ workflow, nodes, links }: Compiled, name: string | undefined, path: Path): Origin {
  const [top, second, type, output, index] = path
  if (top === 'connections') {
    const outgoing = links.filter((link) => link.from === second && link.type === (type ?? link.type))
    const link = outgoing.filter((each) => each.output === (output ?? each.output))[Number(index ?? 0)]
    return (link ?? outgoing[0])?.origin ?? { path: ['links'] }
  }
  if (name === undefined && top === 'nodes' && typeof second === 'number') {
    return originOf({ workflow, nodes, links, problems: [] }, workflow.nodes[second]?.name ?? '', path.slice(2))
  }
  const node = name === undefined ? undefined : nodes.get(name)
  if (!node) return { path }
  if (top === 'parameters')
    return { path: [...node.path, node.typeKey === 'type' ? '' : node.typeKey, ...parameterKeys, ...path.slice(1)] }
  if (top === 'type' || top === 'typeVersion') return { path: [...node.path, node.typeKey] }
  return { path: [...node.path, ...(top === 'credentials' ? ['credential'] : []), ...path] }
}

/** `value` is the draft where it came as an object. */
export async function draftSource(scope: Scope, value: unknown, given: Given): Promise<Source> {
  const { file, text, span } = given
  const parsed = text === undefined ? undefined : parseYaml(text.slice(span.start, span.end), span.start)
  const written = parsed ? parsed.value : value
  const position = lazy(() => positionsIn(text ?? ''))
  const syntax = parsed?.problems.map(({ message, ...at }) => ({ message, ...position()(at) })) ?? []
  if (syntax[0] && parsed?.broken && /^\s*([{[]|\/[/*])/.test(text?.slice(span.start) ?? '')) {
    const message =
      'This is not valid JSON. Look here or just before for a missing comma, quote or bracket, or a comment.'
    syntax.splice(0, syntax.length, { ...syntax[0], message })
  }
  if (parsed?.broken || !isFields(written)) {
    const problems = parsed?.broken
      ? syntax
      : [{ message: 'This is neither a draft nor an n8n workflow: it has no "nodes".' }]
    const empty = jsonSource({ name: '', nodes: [], connections: {} }, { span })
    return { ...empty, form: 'draft', file, text, problems, unreadable: true, rewrite: async () => text ?? '' }
  }
  if (Number(written.format) > formatVersion) {
    throw new FlowjigError('invalid', 'The draft was written for a newer Flowjig. Upgrade Flowjig to use it.')
  }
  checkNodeCount(written)
  if (isLooseJson(written)) return { ...jsonSource(untagged(written), given, parsed?.root), problems: syntax }

  const catalog = await loadCatalog(scope)
  const compiled = compileDraft(written, catalog)
  const locate = (origin: Origin) => parsed && position()(spanAt(origin, parsed.root, text ?? ''))
  return {
    workflow: compiled.workflow,
    form: 'draft',
    file,
    text,
    written,
    problems: [
      ...syntax,
      ...compiled.problems.slice(0, 200).map(({ message, node, ...origin }) => ({ message, node, ...locate(origin) })),
    ],
    unreadable: false,
    locate: (node, path = []) => locate(originOf(compiled, node, path)),
    async rewrite(changed) {
      if (text === undefined) return writeDraft(changed, catalog)
      const { rewriteDraft } = await import('./rewrite.ts')
      return (
        text.slice(0, span.start) +
        rewriteDraft(text.slice(span.start, span.end), changed, catalog) +
        text.slice(span.end)
      )
    },
  }
}
