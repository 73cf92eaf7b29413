import { termOf, wordsOf } from '../../platform/search/terms.ts'

/** Before the colon, what people say; after it, what n8n's nodes and the authors of workflows call that. */
const wordings = `
picture photo pic screenshot drawing: image
clip film footage: video
spoken voice recording speech narration: audio
captions subtitles: transcript
mail mailbox inbox: email gmail
spreadsheet worksheet: sheets
automation flow: workflow
break broke crash fail failure: error
endpoint slash: webhook
disk locally: file binary write
bucket: s3
gpt chatgpt dall: openai
claude: anthropic
llm gpt chatgpt: ai
bot chatbot assistant helper: agent chat
remember: memory
prospect signup: lead
client buyer: customer
person people: contact
firm business organisation organization: company
resume: cv
cv: resume
applicant: candidate
town: city
forecast temperature: weather
meeting appointment: calendar event
todo chore: task
bug: issue
ticket: issue
article blog: post
x: twitter tweet
shop: woocommerce shopify
purchase sale: order
charge: payment
discount voucher: coupon
feed: rss
questionnaire: survey form
presentation deck: slides
postgresql: postgres
website webpage site: page html
digest sum recap: summary summarize
categorize categorise triage: classify
tell ping notify alert announce: message send
text: sms
make add: create
fetch grab pull retrieve list: get
change edit modify: update
purge erase remove clear: delete
save keep log record: store
check verify: valid
`

const byTerm = new Map<string, string[]>()
for (const [said = '', called = ''] of wordings.split('\n').map((line) => line.split(': '))) {
  for (const term of said.split(' ').map(termOf)) byTerm.set(term, [...(byTerm.get(term) ?? []), ...called.split(' ')])
}

/** The request, followed by other words for what it says. A search gives later words less weight. */
export function withSynonyms(request: string): string {
  const terms = new Set(wordsOf(request).map(termOf))
  const others = new Set([...terms].flatMap((term) => byTerm.get(term) ?? []))
  return [request, ...[...others].filter((word) => !terms.has(termOf(word)))].join(' ')
}
