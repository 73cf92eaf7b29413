import { expect, test } from 'vitest'
import { app, cli, mcp } from '../../../test/harness.ts'

test('over MCP, a need leads to a signature with nested parameters, an output and an example', async () => {
  const { call } = await mcp()
  expect((await call('node_search', { query: 'add a row to a spreadsheet' })).text).toMatch(
    /^googleSheets sheet.append: /,
  )
  const { text } = await call('node_get', { type: 'slack', operation: 'message.post' })
  expect(text).toContain('if select=channel → channelId*: <id|name|url>')
  expect(text).toContain('thread_ts: {thread_ts: number, reply_broadcast: bool}')
  expect(text).toMatch(/Gives \{channel, message: \{.*Example:\nStep:\n {2}slack: \{/s)
})

test.each([
  ['when a new email arrives in gmail', 'gmailTrigger', undefined],
  ['let the agent read rows from postgres', 'postgresTool', 'select'],
  ['turn an array into separate items', 'splitOut', undefined],
  ['mark an email as read in gmail', 'gmail', 'message.markAsRead'],
  ['HTTP Request', 'httpRequest', undefined],
])('"%s" finds %s', async (query, type, operation) => {
  expect((await app().invoke('node_search', { query })).nodes[0]).toMatchObject({ type, operation })
})

test.each([
  [{ type: 'googleSheets', operation: 'append' }, { operation: 'sheet.append' }],
  [{ type: 'slack', operation: 'channel' }, { operation: 'channel.create' }],
  [{ type: 'Google Sheets' }, { type: 'googleSheets' }],
  [{ type: 'gmail message.reply' }, { operation: 'message.reply' }],
  [{ type: 'set@2' }, { version: 2, example: expect.stringContaining('set@2') }],
  [{ type: 'if' }, { links: ['Outputs: .true .false'] }],
  [
    { type: 'httpRequest', parameter: 'options' },
    { parameters: [expect.stringContaining('completeExpression')], shortened: [] },
  ],
])('node_get takes %j', async (input, output) => {
  expect(await app().invoke('node_get', input)).toMatchObject(output)
})

test.each([
  [['slak'], /no node type "slak".*slack/],
  [['slack', 'shout'], /no operation "shout". It has channel.\{archive/],
  [['if', '--version', '9'], /no version 9. It has 1, 2/],
  [['slack', '--parameter', 'txt'], /no parameter "txt"/],
])('node get %j says what exists', async (args, message) => {
  expect(await cli(['node', 'get', ...args])).toMatchObject({ status: 1, stderr: expect.stringMatching(message) })
})
