import { FlowjigError } from '../../core/errors.ts'
import { checkExtent } from '../../platform/limits.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { linkId } from '../draft/compile.ts'
import { withoutPrefixes } from '../draft/forms/text.ts'
import { Ends } from '../draft/links.ts'
import { compileNode, isSetting, shortenNode, typeKeyOf } from '../draft/node.ts'
import { type Fields, isFields, pickFields } from '../draft/values.ts'
import { parseYaml } from '../draft/yaml.ts'
import { didYouMean } from '../rules/suggest.ts'
import { connectionsOf, type Link, linksOf, type Workflow, type WorkflowNode } from '../workflow.ts'
import { mergeNode, replaceNode } from './merge.ts'
import { parsePath, reach, setAt } from './paths.ts'
import { renameNode } from './rename.ts'
import type { Edit } from './shapes.ts'

function refuse(message: string): never {
  throw new FlowjigError('invalid', message)
}

export function nodeNamed({ nodes }: Workflow, name: string): WorkflowNode {
  const names = nodes.map((node) => node.name)
  return nodes[names.indexOf(name)] ?? refuse(`There is no node "${name}".${didYouMean(name, names)}`)
}

/** Applies edits one after another to its own copy of a workflow. */
class Editor<W extends Workflow> {
  workflow: W
  readonly #catalog: Catalog

  constructor(workflow: W, catalog: Catalog) {
    this.workflow = structuredClone(workflow)
    this.#catalog = catalog
  }

  apply(edit: Edit): void {
    const { node, set, add, replace, remove, rename, to, link, unlink } = edit
    if (Object.keys(edit).every((key) => key === 'node' || key === 'to')) {
      refuse('It does nothing. Give set, add, replace, remove, rename, link or unlink.')
    }
    if ((rename === undefined) !== (to === undefined)) refuse('Write {rename: "Old", to: "New"}.')
    if (unlink !== undefined) this.#unlink(unlink)
    if (remove !== undefined) this.#remove(remove)
    if (add !== undefined) this.#put(add, node, false)
    if (replace !== undefined) this.#put(replace, node, true)
    if (set) node === undefined ? this.#setOnWorkflow(set) : this.#set(node, set)
    if (rename !== undefined && to !== undefined) this.#rename(rename, to)
    if (link !== undefined) this.#link(link)
  }

  #relink(change: (links: Link[]) => Link[]): void {
    this.workflow.connections = connectionsOf(change(linksOf(this.workflow.connections)))
  }

  #read(text: string): Link[] {
    const ends = new Ends(this.workflow.nodes, this.#catalog)
    const links = text
      .trim()
      .split('\n')
      .flatMap((line) => ends.read(line, refuse))
    return links.length > 0 ? links : refuse(`"${text}" is no link. Write "A -> B".`)
  }

  #link(text: string): void {
    for (const link of this.#read(text)) {
      this.#relink((links) => (links.some((each) => linkId(each) === linkId(link)) ? links : [...links, link]))
    }
  }

  #unlink(text: string): void {
    for (const gone of this.#read(text)) {
      const between = linksOf(this.workflow.connections).filter(({ from, to }) => from === gone.from && to === gone.to)
      // Where one link joins the two nodes, its output and input need not be named.
      const [match] =
        between.length === 1 && !gone.output && !gone.input
          ? between
          : between.filter((link) => linkId(link) === linkId(gone))
      if (!match) refuse(`There is no such link from "${gone.from}" to "${gone.to}".`)
      this.#relink((links) => links.filter((link) => linkId(link) !== linkId(match)))
    }
  }

  #remove(name: string): void {
    const node = nodeNamed(this.workflow, name)
    this.workflow.nodes = this.workflow.nodes.filter((each) => each !== node)
    this.#relink((links) => links.filter(({ from, to }) => from !== name && to !== name))
  }

  #rename(from: string, to: string): void {
    nodeNamed(this.workflow, from)
    this.#checkFree(to)
    this.workflow = renameNode(this.workflow, from, to)
  }

  #checkFree(name: string): void {
    if (this.workflow.nodes.some((node) => node.name === name)) refuse(`There is already a node "${name}".`)
  }

  /** Compiles a node into the workflow. The sub-nodes that it names replace those of the same kind. */
  #compile(name: string, written: unknown, merge?: typeof mergeNode): () => void {
    const { node, attached } = compileNode(name, written, this.#catalog, (message) => refuse(`${name}: ${message}`))
    const { nodes } = this.workflow
    if (merge) {
      const old = nodeNamed(this.workflow, name)
      nodes[nodes.indexOf(old)] = merge(old, node, this.#catalog)
    } else {
      this.#checkFree(name)
      nodes.push(node)
    }
    return () =>
      this.#relink((links) => [
        ...links.filter((link) => link.to !== name || !attached.some(({ type }) => type === link.type)),
        ...attached.map(({ written: sub, type, input }) => ({
          from: nodeNamed(
            this.workflow,
            isFields(sub) ? refuse('Add a sub-node by itself, and name it here.') : String(sub),
          ).name,
          output: 0,
          to: name,
          input,
          type,
        })),
      ])
  }

  #put(given: Fields | string, name: string | undefined, replaces: boolean): void {
    const parsed = typeof given === 'string' ? parseYaml(given) : { value: given, problems: [] }
    for (const { message } of parsed.problems) refuse(message)
    const named = name === undefined ? parsed.value : { [name]: parsed.value }
    if (!isFields(named)) refuse('Write nodes as in a draft: {Name: {type: {parameters}}}.')
    const attach = Object.entries(named).map(([key, node]) =>
      this.#compile(key, node, replaces ? replaceNode : undefined),
    )
    for (const each of attach) each()
  }

  #set(name: string, values: Fields): void {
    const node = nodeNamed(this.workflow, name)
    const typeKey = typeKeyOf(node, this.#catalog)
    const short = shortenNode(node, this.#catalog)
    let { [typeKey]: parameters = {}, ...settings } = isFields(short) ? short : ({} as Fields)
    const declared = this.#catalog.node(node.type, node.typeVersion)?.view({}).declared
    const touched = new Set<string>()
    let version = node.typeVersion
    for (const [text, value] of Object.entries(values)) {
      const steps = parsePath(text)
      const prefixed =
        steps.length > 1 && (steps[0] === 'parameters' || steps[0] === typeKey) && !declared?.has(steps[0])
      const path = prefixed ? steps.slice(1) : steps
      const top = String(path[0] ?? refuse('A path in "set" is empty.'))
      const own = !prefixed && !declared?.has(top)
      if (own && top === 'typeVersion') version = Number(value)
      else if (own && top === 'name') refuse('To rename a node, write {rename: "Old", to: "New"}.')
      else if (own && isSetting(top)) {
        settings = setAt(settings, path.with(0, top.replace(/^credentials$/, 'credential')), value, text) as Fields
      } else {
        // A path may follow the draft or, as those in findings do, the JSON.
        const isLong = reach(node.parameters, path) > Math.max(1, reach(parameters, path))
        const long = { ...(parameters as Fields), [top]: withoutPrefixes(node.parameters?.[top]) }
        parameters = setAt(isLong && !touched.has(top) ? long : parameters, path, value, text)
        touched.add(top)
      }
    }
    this.#compile(name, { [`${node.type}@${version}`]: parameters, ...settings }, mergeNode)()
  }

  #setOnWorkflow(values: Fields): void {
    for (const [text, value] of Object.entries(values)) {
      const path = parsePath(text)
      if (path[0] === 'settings' && path.length === 1 && isFields(value)) {
        this.workflow.settings = pickFields({ ...this.workflow.settings, ...value }, (each) => each !== null)
      } else if (path[0] === 'settings' && path.length === 2)
        this.workflow = setAt(this.workflow, path, value, text) as W
      else if (text === 'name' || text === 'description') this.workflow[text] = String(value ?? '')
      else refuse(`Without "node", only name, description and settings.… can be set, and not "${text}".`)
    }
  }
}

/** The workflow after all the edits. The first that fails stops them all. */
export function applyEdits<W extends Workflow>(workflow: W, edits: Edit[], catalog: Catalog): W {
  checkExtent(edits, 'An edit')
  const editor = new Editor(workflow, catalog)
  for (const [index, edit] of edits.entries()) {
    try {
      editor.apply(edit)
    } catch (error) {
      if (error instanceof FlowjigError) error.message = `Nothing was changed. Edit ${index + 1}: ${error.message}`
      throw error
    }
  }
  return editor.workflow
}
