/** What stands where a secret stood. */
export const redacted = '[redacted]'

export interface Secret {
  /** What it is, as a message names it: "an OpenAI key". */
  kind: string
  start: number
  end: number
}

/** Each starts with fixed text and has no nested repetition, so that a scan takes linear time. */
const issued: [kind: string, form: RegExp][] = [
  ['an Anthropic key', /sk-ant-[\w-]{20,}/],
  ['an OpenAI key', /sk-[\w-]{20,}/],
  ['a Stripe key', /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/],
  ['a GitHub token', /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{22,}/],
  ['a GitLab token', /glpat-[\w-]{20,}/],
  ['a Slack token', /xox[abeprs]-[A-Za-z0-9-]{10,}|xapp-\d-[A-Za-z0-9-]{10,}/],
  ['an AWS key', /A[KS]IA[A-Z0-9]{16}\b/],
  ['a Google key', /AIza[\w-]{35}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{30,}/],
  ['a Flowjig token', /flowjig_[0-9a-f]{64}/],
  ['an npm token', /npm_[A-Za-z0-9]{36}/],
  ['a SendGrid key', /SG\.[\w-]{20,24}\.[\w-]{39,50}/],
  ['a Notion token', /(?:secret|ntn)_[A-Za-z0-9]{40,}/],
  ['an Airtable token', /pat[A-Za-z0-9]{14}\.[a-f0-9]{64}/],
  ['a Shopify token', /shp(?:at|ca|pa|ss)_[a-f0-9]{32}/],
  ['an API key', /(?:hf|gsk|r8|apify_api|lin_api|n8n_api)_[A-Za-z0-9]{30,}|(?:pplx|xai|tvly)-[A-Za-z0-9-]{30,}/],
  ['a JSON Web Token', /eyJ[\w-]{8,4000}\.eyJ[\w-]{8,}\.[\w-]{8,}/],
]

const nameOfSecret = '(?:password|passwd|passphrase|secret|(?:api|access|secret|private)[_-]?key|token)'

/** Here the first group is the secret, and the text around it stays. */
const introduced: [kind: string, form: RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[^-]+|-(?!----)){1,200})/dg],
  ['a password in a URL', /:\/\/[^\s/:@"']{0,200}:([^\s/@"']{1,200})@/dg],
  ['a Slack webhook', /hooks\.slack\.com\/services\/T\w+\/B\w+\/(\w{20,})/dg],
  ['a Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d+\/([\w-]{40,})/dg],
  ['a Telegram bot token', /\d{8}:(AA[\w-]{32,})/dg],
  ['an authorization header', /\b(?:Bearer|Basic) ((?=[\w.~+/-]{0,200}[\d=])[\w.~+/-]{12,}=*)/dg],
  [
    'a secret',
    new RegExp(String.raw`${nameOfSecret}\\?["']?[ \t]{0,3}[:=][ \t]{0,3}\\?["']?([\w.~+/!@#%^*-]{8,}=*)`, 'dgi'),
  ],
]

const anyIssued = new RegExp(String.raw`\b(?<!-)(?:${issued.map(([, form]) => `(${form.source})`).join('|')})`, 'g')

/** Nearly all text holds no secret, and one pass says so. */
const anyForm = new RegExp(
  [anyIssued, ...introduced.map(([, form]) => form)].map(({ source }) => source).join('|'),
  'i',
)

/** Whether text only stands in for a secret: `YOUR_API_KEY`, `<token>`, `${TOKEN}`, `xxxx`. */
export const isPlaceholder = (text: string): boolean =>
  /^\s*$|^\$[A-Z_]+$|^[<[].*[>\]]$|\{\{|\$\{|your|placeholder|redacted|replace|change.?me|x{4}|\*{3}|\.{3}/i.test(text)

/** Words, and names in code such as `config.apiKey`, have no digit. Nearly every generated secret has one. */
const looksGenerated = (text: string) => /\d/.test(text) && /[a-z]/i.test(text)

/** The secrets that their form gives away, in order and without overlap. */
export function findSecrets(text: string): Secret[] {
  if (text.length < 12 || !anyForm.test(text)) return []
  const found: Secret[] = []
  for (const match of text.matchAll(anyIssued)) {
    const [kind = ''] = issued.find((_, index) => match[index + 1]) ?? []
    // A slug such as "sk-learn-tutorial-for-beginners" is no key.
    if (/[A-Z\d]/.test(match[0])) found.push({ kind, start: match.index, end: match.index + match[0].length })
  }
  for (const [kind, form] of introduced) {
    for (const { 1: secret = '', indices } of text.matchAll(form)) {
      const [start = 0, end = 0] = indices?.[1] ?? []
      if (kind === 'a secret' ? looksGenerated(secret) : secret !== redacted) found.push({ kind, start, end })
    }
  }
  const merged: Secret[] = []
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1)
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end)
    else merged.push(secret)
  }
  return merged
}

const secretKey = new RegExp(`(?:${nameOfSecret}|authorization|cookie|^pwd|^pass|^jwt)$`)
const pagingKey = /(?:page|next|continuation|sync|cursor|progress|max|stop)token$/

/** Whether a field, header or variable of this name holds a secret: `apiKey`, `X-Api-Key`, `DB_PASSWORD`. */
export function isSecretKey(key: string): boolean {
  const letters = key.toLowerCase().replace(/[^a-z]/g, '')
  return secretKey.test(letters) && !pagingKey.test(letters)
}

export function redactText(text: string): string {
  let result = ''
  let done = 0
  for (const { start, end } of findSecrets(text)) {
    result += text.slice(done, start) + redacted
    done = end
  }
  return result + text.slice(done)
}

const maxDepth = 200

function copy(value: unknown, secret: boolean, depth: number): unknown {
  if (typeof value === 'string') return secret && value ? redacted : redactText(value)
  if (typeof value !== 'object' || value === null) return secret && typeof value === 'number' ? redacted : value
  if (depth > maxDepth) return redacted
  if (Array.isArray(value)) return value.map((item) => copy(item, secret, depth + 1))
  // Headers are often a list of { name, value }.
  const { name, key: label = name } = value as Record<string, unknown>
  const labelled = typeof label === 'string' && isSecretKey(label)
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      copy(item, isSecretKey(key) || (key === 'value' && (labelled || secret)), depth + 1),
    ]),
  )
}

/** A copy of a JSON value without the secrets that their key or form gives away, nor anything over 200 levels deep. */
export const redact = <T>(value: T): T => copy(value, false, 0) as T

/** A shorter one would also be found in ordinary text. */
const shortestEcho = 8
const mostEchoes = 500

function collect(value: unknown, shown: unknown, found: Set<string>): void {
  if (typeof value === 'object' && value !== null && typeof shown === 'object') {
    for (const [key, item] of Object.entries(value)) collect(item, Object(shown)[key], found)
  } else if (typeof value === 'string' && value !== shown) {
    const secrets = findSecrets(value).map(({ start, end }) => value.slice(start, end))
    for (const secret of shown === redacted && secrets.length === 0 ? [value] : secrets) {
      if (secret.length >= shortestEcho && found.size < mostEchoes && !isPlaceholder(secret)) found.add(secret)
    }
  }
}

/** Hides each secret of `source` wherever `value` repeats it, as under a key that would not give it away. */
export function redactEchoes<T>(value: T, source: unknown = value): T {
  const found = new Set<string>()
  collect(source, redact(source), found)
  if (found.size === 0) return value
  const forms = [...found].flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
  const escaped = forms.sort((a, b) => b.length - a.length).map((form) => form.replace(/[^\w\s]/g, '\\$&'))
  const echo = new RegExp(escaped.join('|'), 'g')
  return JSON.parse(JSON.stringify(value), (_, item) =>
    typeof item === 'string' ? item.replace(echo, redacted) : item,
  )
}
