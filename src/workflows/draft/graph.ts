import type { z } from 'zod'
import type { Scope } from '../../core/services.ts'
import { loadCatalog } from '../catalog/load.ts'
import { linksOf } from '../workflow.ts'
import type { graphShape } from './index.ts'
import { Ends } from './links.ts'
import { readWorkflow } from './read.ts'
import { flawIn } from './shape.ts'

export async function graphOf(scope: Scope, input: unknown): Promise<z.output<typeof graphShape>> {
  const [source, catalog] = await Promise.all([readWorkflow(scope, input), loadCatalog(scope)])
  const { workflow, form, unreadable } = source
  if (unreadable || flawIn(workflow ?? {})) return { name: '', form, readable: false, nodes: [], links: [] }

  const drawn = new Map(
    workflow.nodes.filter(({ type }) => !type.endsWith('.stickyNote')).map((node) => [node.name, node]),
  )
  const ends = new Ends(workflow.nodes, catalog)
  const nodes = [...drawn.values()].map(({ name, type, typeVersion, disabled }) => {
    const known = catalog.node(type, typeVersion)
    const title = known?.description.displayName ?? type
    return {
      name,
      type,
      title,
      trigger: known?.isTrigger ?? false,
      disabled: !!disabled,
      line: source.locate(name)?.line,
    }
  })
  const links = linksOf(workflow.connections ?? {})
    .filter(({ from, to }) => drawn.has(from) && drawn.has(to))
    .map((link) => {
      const { from, to, type, input } = link
      return {
        from,
        to,
        type,
        label: [ends.outputOf(link), input > 0 && `input ${input + 1}`].filter(Boolean).join(' → '),
      }
    })
  return { name: String(workflow.name ?? ''), form, readable: true, nodes, links }
}
