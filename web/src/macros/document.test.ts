import fc from 'fast-check'
import { expect, test } from 'vitest'
import { edited, lanesOf, move, open, remove, rename, set } from './document.ts'

const text = `# Kept
steps:
  - id: read # this too
    tool: files__read
    args: { path: a.txt }
  - id: any
    description: Looks at steps.read
    if: steps.read.text != ''
    steps:
      - { id: say, value: "See steps.read: {{ steps.read.text }}{{ steps.reader.text }}" }
  - id: reader
    value: "@read.lines[0]"
    depends_on: [read, any]
`
const opened = open(text)
const after = (edit) => open(edited(text, edit)).macro.steps

test('an edit keeps comments, and an emptied map goes', () => {
  const next = edited(text, set(['steps', 0, 'args', 'path'], undefined))
  expect(next).toMatch(/^# Kept.*# this too/s)
  expect(open(next).macro.steps[0]).toEqual({ id: 'read', tool: 'files__read' })
})

test('a rename follows references, conditions and links, and leaves prose alone', () => {
  expect(after(rename(opened, opened.outline.get('read'), 'load'))).toMatchObject([
    { id: 'load' },
    {
      description: 'Looks at steps.read',
      if: "steps.load.text != ''",
      steps: [{ value: 'See steps.read: {{ steps.load.text }}{{ steps.reader.text }}' }],
    },
    { value: '@load.lines[0]', depends_on: ['load', 'any'] },
  ])
})

test('a deleted step leaves no link behind', () => {
  expect(after(remove(opened, opened.outline.get('any')))).toMatchObject([{ id: 'read' }, { depends_on: ['read'] }])
})

test('no series of moves loses a step or breaks the macro', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(3), fc.nat(2), fc.nat(4)), { maxLength: 5 }), (moves) => {
      let current = text
      for (const [which, where, index] of moves) {
        const all = [...open(current).outline.values()]
        const blocks = [
          ['steps'],
          ...all.flatMap(({ step, path }) => lanesOf(step).map((lane) => [...path, ...lane.path])),
        ]
        current = edited(current, move(all[which], { block: blocks[where], index }))
      }
      expect([...open(current).outline.keys()].sort()).toEqual(['any', 'read', 'reader', 'say'])
    }),
  )
})
