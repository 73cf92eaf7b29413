import { isRecord } from '../../../core/values.ts'
import { setTo } from '../fixes.ts'
import { literalIn } from '../literal.ts'
import { type Rule, within } from '../rule.ts'

const isPosition = (value: unknown) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite)

export const nodePosition: Rule = {
  id: 'node-position',
  severity: 'error',
  description: 'Each node has a position, [x, y]. Branches run from the topmost down.',
  repair: 'Rewrites { x, y } and numbers in quotes.',
  check({ all }, report) {
    for (const node of all) {
      const { position } = node.data
      if (isPosition(position)) continue
      const parts = isRecord(position) ? [position.x, position.y] : [position].flat()
      const meant = parts.map((part) => literalIn(part) ?? part)
      report(within(node, 'position'), 'The position must be two numbers, such as [220, 0].', {
        fix: isPosition(meant)
          ? setTo(node.data, 'position', meant, `Set the position to [${meant.join(', ')}].`)
          : undefined,
      })
    }
  },
}
