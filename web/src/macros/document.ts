import { Document, isCollection, isScalar, isSeq, parseDocument, visit, type YAMLSeq } from 'yaml'
import { isLoop, type Macro, type Step } from '../../../src/macros/format.ts'
import { needsOf, type Outline, outlineOf, type Placed, placeSteps } from '../../../src/macros/outline.ts'
import { readMacro, yamlStyle } from '../../../src/macros/read.ts'
import { withoutFence } from '../../../src/platform/fence.ts'

export type Path = Placed['path']

/** A place among the steps of a block. */
export interface Slot {
  block: Path
  index: number
}

/** A macro's text, read for drawing and editing. */
export interface Opened {
  macro: Macro
  outline: Outline
  needs: Map<Step, Set<Step>>
}

export const blankMacro = 'format: 1\nsteps: []\n'

/** From a macro's text, or from its value. */
export function open(source: unknown): Opened | { problem: string } {
  const { macro, issues } = readMacro(source)
  if (!macro) return { problem: issues[0]?.message ?? '' }
  const outline = outlineOf(macro)
  const twin = placeSteps(macro.steps).find(({ step }) => outline.get(step.id)?.step !== step)
  return twin ? { problem: `There is already a step ${twin.step.id}.` } : { macro, outline, needs: needsOf(outline) }
}

/** The blocks inside a step, in the order of `blocksOf`. */
export function lanesOf(step: Step): { path: Path; label: string }[] {
  if (isLoop(step)) return [{ path: ['steps'], label: 'each time' }]
  const cases = step.switch?.map(({ when }, at) => ({ path: ['switch', at, 'steps'], label: `when ${when}` }))
  const first = cases ?? (step.steps && [{ path: ['steps'], label: 'then' }])
  return first ? [...first, { path: ['else'], label: 'else' }] : []
}

/** A change of the YAML itself, so that the file's comments and order stay. */
export type Edit = (document: Document) => void

export function documentOf(text: string): Document {
  const parsed = parseDocument(withoutFence(text))
  // JSON, and anchors whose step may move or go, are written out in full.
  let plain = isCollection(parsed.contents) && !parsed.contents.flow
  visit(parsed, {
    Alias() {
      plain = false
    },
  })
  return plain ? parsed : new Document(parsed.toJS(), yamlStyle)
}

export function edited(text: string, edit: Edit, document = documentOf(text)): string {
  edit(document)
  return document.toString(yamlStyle)
}

/** Undefined takes the key away, and with it a map that has nothing left. */
export const set =
  (path: Path, value: unknown): Edit =>
  (document) => {
    if (value !== undefined) {
      const keepsComment = isScalar(document.getIn(path, true)) && typeof document.getIn(path) === typeof value
      return document.setIn(path, keepsComment && typeof value !== 'object' ? value : document.createNode(value))
    }
    if (document.hasIn(path)) document.deleteIn(path)
    const parent = path.slice(0, -1)
    const holder = document.getIn(parent)
    const optional = parent.length > 0 && parent.at(-1) !== 'switch' && (parent[0] !== 'inputs' || parent.length === 1)
    if (optional && isCollection(holder) && holder.items.length === 0) document.deleteIn(parent)
  }

function blockAt(document: Document, path: Path): YAMLSeq {
  if (!isSeq(document.getIn(path))) document.setIn(path, document.createNode([]))
  const block = document.getIn(path) as YAMLSeq
  if (block.items.length === 0) block.flow = false
  return block
}

export const insert =
  (step: Step, { block, index }: Slot): Edit =>
  (document) =>
    void blockAt(document, block).items.splice(index, 0, document.createNode(step))

/** The slot is counted with the step still in its old place. A step cannot go inside itself. */
export const move =
  ({ path }: Placed, { block, index }: Slot): Edit =>
  (document) => {
    if (path.every((key, depth) => key === block[depth])) return
    const [from, to, at] = [blockAt(document, path.slice(0, -1)), blockAt(document, block), Number(path.at(-1))]
    to.items.splice(from === to && at < index ? index - 1 : index, 0, ...from.items.splice(at, 1))
  }

export const link = ({ step, path }: Placed, to: string, linked: boolean): Edit => {
  const rest = step.depends_on?.filter((id) => id !== to) ?? []
  const all = linked ? [...rest, to] : rest
  return set([...path, 'depends_on'], all.length > 0 ? all : undefined)
}

/** Changes each mention of a step in `depends_on` and `phases`. */
function relist(document: Document, { macro, outline }: Opened, change: (id: string) => string[]): void {
  for (const { step, path } of outline.values()) {
    const ids = step.depends_on?.flatMap(change)
    if (String(ids) !== String(step.depends_on)) set([...path, 'depends_on'], ids?.length ? ids : undefined)(document)
  }
  const phases = macro.phases?.map((ids) => ids.flatMap(change)).filter((ids) => ids.length > 0)
  if (String(phases) !== String(macro.phases)) set(['phases'], phases)(document)
}

/** References to its result stay, for the checks to point at. */
export const remove =
  (opened: Opened, { step, path }: Placed): Edit =>
  (document) => {
    const gone = placeSteps([step]).map((each) => each.step.id)
    relist(document, opened, (id) => (gone.includes(id) ? [] : [id]))
    document.deleteIn(path)
  }

export const rename =
  (opened: Opened, { step: { id }, path }: Placed, to: string): Edit =>
  (document) => {
    relist(document, opened, (each) => [each === id ? to : each])
    const [reference, lookup] = [new RegExp(`^@${id}(?=\\.)`), new RegExp(`(?<![\\w.])steps\\.${id}\\b`, 'g')]
    visit(document, {
      Pair(_, { key }) {
        if (isScalar(key) && key.value === 'description') return visit.SKIP
      },
      Scalar(role, scalar, parents) {
        if (role === 'key' || typeof scalar.value !== 'string') return
        const isCondition = /^(if|while|when)$/.test(String((parents.at(-1) as { key?: unknown }).key))
        const inCode = (code: string) => code.replace(lookup, `steps.${to}`)
        const text = scalar.value.replace(reference, `@${to}`)
        scalar.value = isCondition ? inCode(text) : text.replace(/\{[{%].*?[}%]\}/gs, inCode)
      },
    })
    document.setIn([...path, 'id'], to)
  }
