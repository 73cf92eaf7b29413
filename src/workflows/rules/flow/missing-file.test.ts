import { flow, node, testRule } from '../../../../test/rules.ts'

const reads = (name, between = node('noOp'), trigger = node('manualTrigger')) =>
  flow({
    Start: trigger,
    Get: node('httpRequest', { url: 'https://example.com/a.csv' }),
    Between: between,
    Read: node('extractFromFile', { binaryPropertyName: name }),
  })

testRule('missing-file', {
  valid: {
    'the file of a download': reads('data'),
    'one that a Set keeps': reads('data', node('set', { includeOtherFields: true })),
    'one that a caller may have sent': reads('upload', undefined, node('webhook', { path: 'p' })),
  },
  invalid: {
    'another name': [reads('file'), /no file "file". They have "data"/],
    'one that a Set dropped': [reads('data', node('set')), /Set drops files/],
  },
})
