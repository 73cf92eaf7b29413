import { join } from 'node:path'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { app, cli, folder } from '../../../test/harness.ts'
import { optionFor } from './fields.ts'

test('every command has an example of itself, and no two are typed alike', () => {
  const commands = [...app().runtime.operations.values()].flatMap(({ commands = [] }) => commands)
  const words = commands.map(({ usage }) => usage.replace(/ [<[].*/, ''))
  expect(new Set(words).size).toBe(words.length)
  commands.forEach(({ example }, at) => {
    expect(example).toContain(`flowjig ${words[at]}`)
  })
})

test('help shows the example', async () => {
  expect(await cli(['node', 'get', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Example:\n {2}flowjig node get/),
  })
})

test('the exit status is 1 for findings and 2 for wrong usage', async () => {
  const file = join(folder({ 'empty.json': '{"name": "A", "nodes": [], "connections": {}}' }), 'empty.json')
  const [findings, unknown, flag, value] = await Promise.all([
    cli(['validate', file, '--json']),
    cli(['valdate', file]),
    cli(['validate', file, '--nope']),
    cli(['list', '--limit', 'many', '--json']),
  ])
  expect([findings.status, findings.json.valid]).toEqual([1, false])
  expect([unknown.status, unknown.stderr]).toEqual([2, expect.stringContaining('Did you mean validate?')])
  expect(flag.status).toBe(2)
  expect([value.status, value.json.error]).toEqual([
    2,
    expect.objectContaining({ code: 'usage', message: expect.stringContaining('limit') }),
  ])
})

test('a flag takes pairs, JSON or a file of JSON', () => {
  const pairs = optionFor('env', z.record(z.string(), z.string()).optional())
  expect(pairs.parseArg('B=x=y', pairs.parseArg('A=1'))).toEqual({ A: '1', B: 'x=y' })
  expect(pairs.parseArg('{"A": "a=b"}')).toEqual({ A: 'a=b' })
  const input = optionFor('input', z.unknown())
  expect(input.parseArg(`@${join(folder({ 'in.json': '\uFEFF{"a": 1}\r\n' }), 'in.json')}`)).toEqual({ a: 1 })
  expect(() => input.parseArg('{a}')).toThrow(/not valid JSON/)
})
