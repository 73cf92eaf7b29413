import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { FlowjigError } from '../core/errors.ts'
import { parseSkill } from './parse.ts'

const front = (lines) => `---\n${lines}\n---\nBody.`

test.each([
  ['CRLF', '---\r\nname: a\r\ndescription: Does it\r\n---\r\nBody.\r\n', 'a', 'Does it', 0],
  ['a block scalar', front('name: a\ndescription: >\n  Does\n  it'), 'a', 'Does it', 0],
  ['unknown keys', front('name: a\ndescription: Does it\nmodel: x\nallowed-tools: [Read]'), 'a', 'Does it', 0],
  ['an unquoted colon', front('name: a\ndescription: Use when: asked'), 'a', 'Use when: asked', 1],
  ['stray quotes', front('name: a\ndescription: "Say "hi" now"'), 'a', 'Say "hi" now', 1],
  ['two brackets', front('name: a\nargument-hint: [a] [b]\ndescription: |\n  Does it'), 'a', 'Does it', 1],
  ['a key twice', front('name: a\ndescription: Old\ndescription: Does it'), 'a', 'Does it', 1],
  ['keys in capitals', front('Name: a\nDescription: Does it'), 'a', 'Does it', 2],
  ['a code fence', `\`\`\`markdown\n${front('name: a\ndescription: Does it')}\n\`\`\``, 'a', 'Does it', 1],
  ['another name than the folder', front('name: b\ndescription: Does it'), 'b', 'Does it', 1],
  ['a name that is a path', front('name: ../My Skill\ndescription: Does it'), 'my-skill', 'Does it', 1],
  ['an overlong name', front(`name: ${'x'.repeat(99)}\ndescription: Does it`), 'x'.repeat(64), 'Does it', 1],
  ['a Chinese name', front('name: 调试\ndescription: 排查错误'), '调试', '排查错误', 1],
  ['no name', front('description: Does it'), 'a', 'Does it', 1],
  ['no description', front('name: a'), 'a', 'Body.', 1],
  ['empty front matter', '---\n---\nBody.', 'a', 'Body.', 2],
])('%s', (_, text, name, description, faults) => {
  const parsed = parseSkill(text, 'a')
  expect(parsed).toMatchObject({ name, description, body: 'Body.' })
  expect(parsed.faults).toHaveLength(faults)
})

test('without front matter the first paragraph describes it', () => {
  expect(parseSkill('# Title\n\nFirst\nlines.\n\nMore.', 'a').description).toBe('First lines.')
})

test('what has nothing to read is refused with the cause', () => {
  expect(() => parseSkill(' \n', 'a')).toThrow('no description and no text')
  expect(() => parseSkill('---\nname: a\n', 'a')).toThrow('never closed')
})

test('any description and body come back, rules in the body included', () => {
  const words = fc.string({ unit: 'grapheme-ascii' }).map((text) => `x ${text}`.replace(/\s+/g, ' ').trim())
  fc.assert(
    fc.property(words, words, (description, line) => {
      const body = `${line}\n---\n${line}`
      const text = `---\n${stringify({ name: 'a', description })}---\n${body}`
      expect(parseSkill(text, 'a')).toMatchObject({ description, body, faults: [] })
    }),
  )
})

test('any front matter gives a safe name or a clear error', () => {
  const piece = fc.oneof(
    fc.constantFrom('name: ', 'description: ', '\n', '  ', '"', '[', '&a ', '*a', '/..'),
    fc.string(),
  )
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        expect(parseSkill(front(pieces.join('')), 'a').name).toMatch(/^[a-z\d-]+$/)
      } catch (error) {
        expect(error).toBeInstanceOf(FlowjigError)
      }
    }),
  )
})
