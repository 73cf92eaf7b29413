import { expect, test } from 'vitest'
import { goLiveQuestion } from './describe.ts'

test.each([
  ['=https://crm.example.com/{{ $json.id }}', 'crm.example.com'],
  ['=https://crm.example.com{{ $json.rest }}', 'an address that Flowjig cannot tell'],
  ['https://crm.example.com@other.example.com', 'an address that Flowjig cannot tell'],
])('the question says where %s takes a credential', (url, where) => {
  const node = {
    type: 'n8n-nodes-base.httpRequest',
    parameters: { url },
    credentials: { httpHeaderAuth: { name: 'Key' } },
  }
  expect(goLiveQuestion({ baseUrl: '' }, { name: 'A', nodes: [node] })).toContain(`Key (sent to ${where})`)
})
