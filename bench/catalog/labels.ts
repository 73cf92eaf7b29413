import { readFileSync } from 'node:fs'

export interface Labelled {
  text: string
  /** Each is needed, and lists alternatives such as `slack:message.post` or `if`. */
  wanted: string[][]
}

/** Reads lines of `text => a|b c`, or of JSON `{request, nodes}`. */
export function readLabelled(path: string | URL): Labelled[] {
  const lines = readFileSync(path, 'utf8').split(/\r?\n/)
  return lines
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => {
      const [text = '', labels = ''] = line.split(' => ')
      const { request, nodes } = line.startsWith('{') ? JSON.parse(line) : { request: text, nodes: labels.split(' ') }
      return { text: request, wanted: nodes.map((each: string) => each.split('|')) }
    })
}

/** Whether a node is one of the alternatives: by type alone, or by its action too where the label names one. */
export const serves = (found: { type: string; operation?: string }, labels: string[], byAction: boolean): boolean =>
  labels.some((label) => {
    const [type, operation] = label.split(':')
    return (
      found.type === type &&
      (!byAction || !operation || operation === found.operation || operation.endsWith(`.${found.operation}`))
    )
  })
