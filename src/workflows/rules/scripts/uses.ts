import type { AnyNode } from 'acorn'
import type { Analysis } from '../analysis.ts'
import { flowOf, type Read, type Script } from './flow.ts'

/** One thing that a script asks for, each time that it does. */
export interface Found<T> {
  script: Script
  use: T
  read: Read
  /** Where the name stands in the parameter's value. */
  offset: number
  all: { use: T; read: Read }[]
}

const offsetOf = (read: Read, node: AnyNode): number =>
  read.at(node.type === 'MemberExpression' ? node.property.start : node.start)

/** What `pick` takes from the scripts of a workflow, once for each name in a parameter. */
export function usesIn<T extends { node: AnyNode; name: string; guarded?: boolean }>(
  workflow: Analysis,
  pick: (read: Read, script: Script) => T[],
): Found<T>[] {
  const found: Found<T>[] = []
  for (const script of flowOf(workflow).scripts) {
    let byName: Map<string, Found<T>> | undefined
    for (const read of script.read) {
      for (const use of pick(read, script)) {
        byName ??= new Map()
        const earlier = byName.get(use.name)
        if (earlier) earlier.all.push({ use, read })
        else byName.set(use.name, { script, use, read, offset: offsetOf(read, use.node), all: [{ use, read }] })
      }
    }
    if (byName) found.push(...byName.values())
  }
  return found
}

/** Whether the script anywhere allows for the name to be missing. */
export const isGuarded = ({ all }: Found<{ guarded: boolean }>): boolean => all.some(({ use }) => use.guarded)
