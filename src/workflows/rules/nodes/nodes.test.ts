import { flow, node, single, testRule } from '../../../../test/rules.ts'

const typed = (type) => single('noOp', {}, { type })
const slack = (credentials, parameters = {}) => single('slack', parameters, { credentials })
const account = { id: '1', name: 'Account' }

testRule('type-missing', { invalid: { 'no type': [typed(undefined), { path: 'type' }] } })

testRule('type-format', {
  valid: { 'a community node': typed('@acme/n8n-nodes-crm.lead') },
  invalid: {
    'a short name': [typed('noOp'), /n8n-nodes-base\.noOp/, single('noOp')],
    'a shortened package': [typed('nodes-base.noOp'), /Use/, single('noOp')],
    'a description': [typed('Send Slack message'), /not the name/],
  },
})

testRule('unknown-type', {
  valid: { 'a tool variant': single('gmailTool') },
  invalid: {
    'an invented type': [typed('n8n-nodes-base.slackMessage'), { severity: 'error', message: /base\.slack"\?/ }],
    'the wrong package': [single('agent', {}, { type: 'n8n-nodes-base.agent' }), /Use/, single('agent')],
    'the wrong letter case': [typed('n8n-nodes-base.NoOp'), /Use/, single('noOp')],
    'a community node': [typed('n8n-nodes-acme.noOp'), { severity: 'warning' }],
  },
})

testRule('version-format', {
  invalid: {
    none: [single('set', {}, { typeVersion: undefined }), /one of 1, 2, 3/],
    'one in quotes': [single('set', {}, { typeVersion: '3.4' }), /cannot be/, single('set@3.4')],
  },
})

testRule('unknown-version', {
  invalid: {
    'a version newer than n8n has, with those that exist': [single('if@9'), /no version 9 of if, only 1, 2, 2\.1/],
    'a type with one version': [single('noOp@2'), /only 1\./, single('noOp')],
    "the other package's node": [
      single('n8n-nodes-base.openAi@1.8'),
      /langchain/,
      single('@n8n/n8n-nodes-langchain.openAi@1.8'),
    ],
  },
})

testRule('node-count', {
  invalid: {
    'two manual triggers': [flow({ A: node('manualTrigger'), B: node('manualTrigger') }, 'A'), { node: 'B' }],
  },
})

testRule('credential-shape', {
  valid: { 'a name alone': slack({ slackApi: { name: 'Account' } }) },
  invalid: {
    'a bare name': [slack({ slackApi: 'Account' }), /an object/],
    'a secret': [slack({ slackApi: { accessToken: 'x' } }), /Create the credential in n8n/],
    'an empty reference': [slack({ slackApi: {} }), /name or id/],
    'a numeric id': [slack({ slackApi: { ...account, id: 1 } }), /text/, slack({ slackApi: account })],
  },
})

const request = (parameters, credentials) => single('httpRequest', parameters, { credentials })

testRule('credential-type', {
  valid: {
    'one left over from another way to sign in': slack({ slackApi: account, slackOAuth2Api: account }),
    'one chosen by a parameter': request(
      { authentication: 'predefinedCredentialType', nodeCredentialType: 'githubApi' },
      { githubApi: account },
    ),
  },
  invalid: {
    'an invented type': [slack({ slackToken: account }), /takes slackApi/, slack({ slackApi: account })],
    'a type for another setting': [slack({ slackOAuth2Api: account }), /set authentication to "oAuth2"/],
    "another service's type": [slack({ githubApi: account }), { severity: 'error' }],
    'one that a request never sends': [request({}, { httpHeaderAuth: account }), /genericAuthType/],
    'an invented choice': [
      request({ authentication: 'genericCredentialType', genericAuthType: 'headerAuth' }),
      /httpHeaderAuth/,
    ],
  },
})

testRule('credential-missing', {
  valid: { 'a new workflow': single('slack') },
  invalid: {
    'a node left out': [
      flow({ A: node('slack', {}, { credentials: { slackApi: account } }), B: node('telegram') }),
      { node: 'B', message: /telegramApi/ },
    ],
  },
})

testRule('excluded-type', { invalid: { 'a command': [single('executeCommand'), /NODES_EXCLUDE/] } })
