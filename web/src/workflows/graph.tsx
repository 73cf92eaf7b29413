import {
  Bot,
  Box,
  Clock,
  Code,
  Database,
  Funnel,
  GitBranch,
  Globe,
  Mail,
  Merge,
  MessageSquare,
  PenLine,
  Repeat,
  Reply,
  Webhook,
  Zap,
} from 'lucide-react'
import { useMemo, useState } from 'react'
import type { Output } from '../api/client.ts'
import { Canvas, type Drawing, sized } from '../graph/canvas.tsx'
import { cardSize, layOutAgain } from '../graph/layout.ts'
import type { Look } from '../graph/parts.tsx'
import { byNode, type Finding } from '../ui/findings.tsx'

type Graph = Output<'workflow_graph'>

/** The first that fits a node's type gives it its look. */
const looks: [RegExp, Look['icon'], Look['hue']][] = [
  [/respondTo/, Reply, 'call'],
  [/webhook|formTrigger/i, Webhook, 'call'],
  [/schedule|cron|\.wait$/, Clock, 'logic'],
  [/\.(if|switch)$/, GitBranch, 'logic'],
  [/\.(filter|limit|removeDuplicates)$/, Funnel, 'logic'],
  [/\.(merge|aggregate|summarize)$/, Merge, 'logic'],
  [/\.split/, Repeat, 'logic'],
  [/\.(code|function\w*)$/, Code, 'data'],
  [/\.(set|sort|dateTime|html|markdown|xml|crypto)$/, PenLine, 'data'],
  [/langchain|openAi/, Bot, 'data'],
  [/http|graphql|rss/i, Globe, 'call'],
  [/mail|outlook/i, Mail, 'call'],
  [/slack|telegram|discord|teams|twilio|whatsApp/i, MessageSquare, 'call'],
  [/sql|postgres|mongo|redis|sheets|table|notion|supabase/i, Database, 'call'],
]

function lookOf({ name, type, title, trigger, disabled }: Graph['nodes'][number]): Look {
  const [, icon = trigger ? Zap : Box, hue = 'call'] = looks.find(([form]) => form.test(type)) ?? []
  return {
    title: name,
    subtitle: disabled ? `${title} (off)` : title,
    icon,
    hue: trigger ? 'start' : hue,
    faded: disabled,
  }
}

/** A model, a memory or a tool hangs below the node that uses it. */
const arrowsOf = ({ links }: Graph) =>
  links.map(({ from, to, type }) => (type === 'main' ? { from, to } : { from: to, to: from }))

interface GraphProps {
  graph: Graph
  findings?: Finding[]
  /** By node, after a trial or an execution. The nodes that it lacks did not run. */
  outcomes?: Map<string, Look['outcome']>
  inPage?: boolean
  selected?: string
  onSelect?(name: string | undefined): void
}

export function WorkflowGraph({ graph, findings, outcomes, ...rest }: GraphProps) {
  const [layOut] = useState(layOutAgain)
  const drawing = useMemo((): Drawing => {
    const arrows = arrowsOf(graph)
    const { places, routes, width, height } = layOut(new Map(graph.nodes.map(({ name }) => [name, cardSize])), arrows)
    const found = byNode(findings ?? [])
    const nodes = graph.nodes.map((node) => {
      const { x = 0, y = 0 } = places.get(node.name) ?? {}
      const ran = outcomes && { outcome: outcomes.get(node.name), faded: !outcomes.has(node.name) }
      const data = { ...lookOf(node), findings: found.get(node.name), ...ran }
      return {
        id: node.name,
        type: 'card' as const,
        position: { x, y },
        ...sized(cardSize),
        data,
        ariaLabel: node.name,
      }
    })
    const edges = arrows.map(({ from, to }, at) => {
      const { type, label } = graph.links[at] as Graph['links'][number]
      const attached = type !== 'main' && { className: 'implied', label: type.replace('ai_', ''), markerEnd: undefined }
      return {
        id: `link ${at}`,
        type: 'arrow' as const,
        source: from,
        target: to,
        data: routes[at],
        label,
        ...attached,
      }
    })
    return { nodes, edges, width, height }
  }, [layOut, graph, findings, outcomes])

  return <Canvas label="Graph of the workflow" drawing={drawing} {...rest} />
}
