import { choicesOf, hasOpenChoices, type Property } from './description.ts'
import type { NodeType } from './node-type.ts'
import type { View } from './view.ts'

/** One thing that a node can do. */
export interface Action {
  /** `message.post`, `append` or, for a node that does one thing, empty. */
  id: string
  /** The parameters that select it. */
  parameters: Record<string, string>
  label: string
  description: string
  isDefault: boolean
}

const selectable = (property: Property | undefined) =>
  property && choicesOf(property).length > 0 && !hasOpenChoices(property) ? property : undefined

/** Most nodes choose by `operation`; a few core and AI nodes call it otherwise. */
const selectorIn = (view: View) =>
  ['operation', 'mode', 'action'].map((name) => selectable(view.property(name))).find(Boolean)

function list(node: NodeType): Action[] {
  const top = node.view({})
  const only = { id: '', parameters: {}, label: node.description.description, description: '', isDefault: true }
  if (node.isTrigger) return [only]
  const resource = selectable(top.property('resource'))
  const actions = (resource ? choicesOf(resource).filter((each) => top.shows(each)) : [undefined]).flatMap((kind) => {
    const chosen: Record<string, string> = kind ? { resource: String(kind.value) } : {}
    const view = node.view(chosen)
    const selector = selectorIn(view)
    const isUsual = kind?.value === resource?.default
    if (!selector)
      return kind ? [{ ...only, id: String(kind.value), parameters: chosen, label: kind.name, isDefault: isUsual }] : []
    return choicesOf(selector)
      .filter((choice) => view.shows(choice))
      .map(({ name, value, action, description = '' }) => ({
        id: [chosen.resource, value].filter(Boolean).join('.'),
        parameters: { ...chosen, [selector.name]: String(value) },
        label: action ?? [name, kind?.name.toLowerCase()].filter(Boolean).join(': '),
        description,
        isDefault: isUsual && value === selector.default,
      }))
  })
  return actions.length > 0 ? actions : [only]
}

const listed = new WeakMap<NodeType, Action[]>()

/** Every resource and operation of a node: never none. */
export function actionsOf(node: NodeType): Action[] {
  const actions = listed.get(node) ?? list(node)
  listed.set(node, actions)
  return actions
}

export const defaultAction = (node: NodeType): Action =>
  actionsOf(node).find(({ isDefault }) => isDefault) ?? (actionsOf(node)[0] as Action)

/** The action that a node's parameters select. */
export function actionFor(node: NodeType, parameters: unknown): Action {
  const view = node.view(parameters)
  const selected = (action: Action) =>
    Object.entries(action.parameters).every(([key, value]) => view.value(key) === value)
  return actionsOf(node).find(selected) ?? defaultAction(node)
}
