import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findSecrets, isPlaceholder, isSecretKey, redact, redactEchoes, redactText } from './secrets.ts'

// Built from parts, so that no scanner takes this file for a leak.
const random = 'Zq4Xv8Lm2Np6Rt0Wy3Bd7Fh1Jk5Cs9Ga'.repeat(2)

test.each([
  [`use sk-ant-api03-${random} here`, 'use [redacted] here'],
  [`ghp_${random.slice(0, 36)}`, '[redacted]'],
  [`xoxb-1234-${random}`, '[redacted]'],
  [`id AKIA${'A1'.repeat(8)}.`, 'id [redacted].'],
  ['postgres://app:hunter2@db/main', 'postgres://app:[redacted]@db/main'],
  [`Authorization: Bearer ${random}`, 'Authorization: Bearer [redacted]'],
  [`https://example.com/?api_key=${random}&page=2`, 'https://example.com/?api_key=[redacted]&page=2'],
  ['{"password": "correct4horse"}', '{"password": "[redacted]"}'],
  [`https://api.telegram.org/bot123456789:AA${random}/getMe`, 'https://api.telegram.org/bot123456789:[redacted]/getMe'],
  [
    `-----BEGIN RSA PRIVATE KEY-----\n${random}\n-----END RSA PRIVATE KEY-----`,
    '-----BEGIN RSA PRIVATE KEY-----[redacted]-----END RSA PRIVATE KEY-----',
  ],
])('redacts %s', (text, expected) => {
  expect(redactText(text)).toBe(expected)
  expect(findSecrets(expected)).toEqual([])
})

test.each([
  'a risk-assessment-of-the-year-2024-report',
  'sk-learn-tutorial-for-beginners',
  'const token = response.accessToken',
  'Basic understanding of tokens',
  'https://example.com:8080/a@b',
  '3f2504e0-4f89-11d3-9a0c-0305e82c3301',
])('leaves %s', (text) => expect(redactText(text)).toBe(text))

test('knows secret keys and placeholders', () => {
  expect(['apiKey', 'X-Api-Key', 'DB_PASSWORD', 'client_secret', 'Authorization'].filter(isSecretKey)).toHaveLength(5)
  expect(['nextPageToken', 'maxTokens', 'key', 'bypass', 'author'].filter(isSecretKey)).toEqual([])
  expect(['YOUR_API_KEY', '<token>', '${TOKEN}', random].map(isPlaceholder)).toEqual([true, true, true, false])
})

test('redacts JSON by key, by label and by form, and leaves the argument alone', () => {
  const value = { password: 'x', headers: [{ name: 'X-Api-Key', value: 'abc' }], log: [`sk-${random}`], n: 1 }
  expect(redact(value)).toEqual({
    password: '[redacted]',
    headers: [{ name: 'X-Api-Key', value: '[redacted]' }],
    log: ['[redacted]'],
    n: 1,
  })
  expect(value.password).toBe('x')
})

test('hides a secret where it is repeated under a harmless key', () => {
  const source = { password: 'open(sesame)', pin: { token: 'abc' } }
  expect(redactEchoes({ note: 'say open(sesame)', short: 'abc' }, source)).toEqual({
    note: 'say [redacted]',
    short: 'abc',
  })
})

test('redacting twice changes nothing more', () => {
  fc.assert(fc.property(fc.jsonValue(), (value) => void expect(redact(redact(value))).toEqual(redact(value))))
})

test('gets through megabytes that nearly match, and through any nesting', () => {
  for (const unit of ['eyJ', 'sk-', '://a:', 'token=', 'Bearer ', '-----BEGIN PRIVATE KEY', 'a']) {
    expect(redactText(`${unit.repeat(1e6 / unit.length)} ghp_${random}`)).toMatch(/\[redacted]$/)
  }
  expect(JSON.stringify(redact(JSON.parse(`${'['.repeat(5000)}${']'.repeat(5000)}`)))).toContain('[redacted]')
})
