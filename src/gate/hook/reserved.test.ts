import { expect, test } from 'vitest'
import { app } from '../../../test/harness.ts'
import { reservedIn } from './reserved.ts'
import { stepsOf } from './shell.ts'

const refusal = (line, granted = []) =>
  reservedIn(stepsOf(line, '/work'), { home: '/data', dist: '/dist', granted: async () => granted })

test.each([
  'yes | npx -y flowjig@latest gate approve t1',
  'npx -p flowjig flowjig gate pause',
  'flowjig.cmd memory keep 1',
  'flowjig upstream add db -- server -h localhost; true',
  'flowjig skill add ./flowjig',
  'flowjig macro import ./tidy',
  'npm exec flowjig -- token create --role admin',
  'flowjig init --client all --remove',
  'echo {} | flowjig-hook claude',
])('%j is the person’s alone, whatever they allowed', async (line) => {
  expect(await refusal(line, ['activate', 'delete', 'real-nodes'])).toContain('Only the person')
})

test.each([
  ['flowjig build "Post the weather" --activate', 'activate'],
  ['flowjig delete 7 --confirm', 'delete'],
  ['flowjig trial greet.yaml --real Slack', 'real-nodes'],
])('%j needs the grant %s', async (line, grant) => {
  expect(await refusal(line)).toContain(`["${grant}"]`)
  expect(await refusal(line, [grant])).toBeUndefined()
})

test.each([
  'flowjig gate status && flowjig gate pause --help && flowjig run resume r1 && echo run flowjig gate approve',
  'flowjig deploy greet.yaml && flowjig deactivate 7 && flowjig trial greet.yaml',
  'flowjig edit 7 --activate --dry-run',
])('%j is anyone’s', async (line) => expect(await refusal(line)).toBeUndefined())

test('what an agent must ask for over MCP, it cannot type instead', async () => {
  const commands = [...app().runtime.operations.values()]
    .filter(({ approval }) => approval)
    .flatMap(({ commands = [] }) => commands.map(({ usage }) => usage))
  expect(commands.length).toBeGreaterThan(20)
  const flags = '--activate --real Slack --hard --yes --interrupted retry'
  for (const usage of commands)
    expect(await refusal(`flowjig ${usage.replace(/[<>]/g, '')} ${flags}`), usage).toBeDefined()
})
