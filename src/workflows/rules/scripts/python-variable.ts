import type { Rule } from '../rule.ts'

const textsAndComments = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g

export const pythonVariable: Rule = {
  id: 'python-variable',
  severity: 'error',
  description:
    "Python uses JavaScript's `$input`, or in n8n's native Python a variable other than `_items` or `_item`.",
  check({ parameters }, report) {
    for (const value of parameters.texts) {
      if (value.key !== 'pythonCode' || value.node.kind !== 'code') continue
      const code = value.value.replace(textsAndComments, (text) => ' '.repeat(text.length))
      const isNative = value.node.get('language') === 'pythonNative'
      const found = (isNative ? /\$\w*|(?<![\w.])_(input|json|node)\b(?!\s*=[^=])/ : /\$\w*/).exec(code)
      if (!found || code.includes(`${found[0]} =`)) continue
      const own = value.node.get('mode') === 'runOnceForEachItem' ? '_item' : '_items'
      report(value, `Python has no ${found[0]} here. Read the input from ${own}.`, { offset: found.index })
    }
  },
}
