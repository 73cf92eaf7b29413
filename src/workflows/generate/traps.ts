import type { Pick } from '../catalog/search/finder.ts'

interface Trap {
  /** Short type names, any of which makes it apply. */
  nodes?: RegExp
  /** Wording that the request must have as well. */
  wording?: RegExp
  text: string
}

/** What n8n accepts and then runs wrongly, beyond what the guide of a single node says. */
const traps: Trap[] = [
  {
    text: "A node runs once for each item, and $json is the item from the node just before. For earlier data: $('Name').item.json.",
  },
  {
    text: 'No items stops the flow. Where a search or filter may find nothing and the flow must go on, set alwaysOutputData: true; it then gives one empty item.',
  },
  { text: 'Inside {{ }} is one JavaScript expression. Quote any YAML value that holds one.' },
  {
    nodes: /^respondToWebhook$/,
    wording: /\b(list|count|total|sum|how many|all|each|every)\b|\[/i,
    text: 'To answer for many items at once, use $input.all() in one node, as in {{ $input.all().map(i => i.json.id) }}.',
  },
  {
    nodes: /^httpRequest$/,
    wording: /\b(pages|paginat\w+|(every|each|next) page|cursor)\b/i,
    text: 'httpRequest pages by itself, an item for each page: options: {pagination: {parameters: [{name: page, value: "{{ $pageCount + 1 }}"}], paginationCompleteWhen: other, completeExpression: "{{ !$response.body.more }}"}}.',
  },
  {
    wording:
      /\b(dates?|today|yesterday|tomorrow|overdue|timestamp|(last|next|past|this) (\d+ )?(hour|day|week|month)s?)\b/i,
    text: "Dates are Luxon: $now.minus({days: 7}).toISO(), DateTime.fromISO($json.day).toFormat('dd.MM.yyyy cccc').",
  },
  {
    wording: /\b(attachments?|files?|pdfs?|csv|images?|upload\w*|download\w*)\b/i,
    text: 'A file travels beside $json, in a binary field named data by default; nodes that call an app or reshape items drop it.',
  },
  {
    nodes: /^scheduleTrigger$/,
    wording: /\b(time ?zone|utc|gmt|[ecmp][sd]t|cet|\w+ time)\b/i,
    text: 'A time zone goes at the top: settings: {timezone: Europe/Berlin}.',
  },
  {
    text: 'Never write a key or password: leave credentials out, or name one. For an id that the request does not give, write a plain placeholder.',
  },
]

export function trapsFor(request: string, picks: Pick[]): string[] {
  const names = picks.map(({ node }) => node.type.slice(node.type.lastIndexOf('.') + 1))
  return traps
    .filter(
      ({ nodes, wording }) => (!nodes || names.some((name) => nodes.test(name))) && (!wording || wording.test(request)),
    )
    .map(({ text }) => text)
}
