import { termOf, wordsOf } from '../../platform/search/terms.ts'

/** Before the colon, what people say; after it, what n8n's nodes and the authors of workflows call that. */
const wordings = `
picture, photo, pic, screenshot, drawing, graphic, illustration: image
clip, film, footage: video
spoken, voice, recording, speech, narration, talk: audio
captions, subtitles: transcript
mail, mailbox, inbox: email
spreadsheet, worksheet: sheets
excel: xlsx
comma separated: csv
zip, unzip: compress
automation, flow: workflow
break, broke, crash, fail, failure, problem, goes wrong: error
again, flaky: retry
pause, delay, hold: wait
endpoint, slash command, callback: webhook
disk, locally: file
bucket, object storage: s3
gpt, chatgpt, dall: openai
llm, language model: ai
local model: ollama
model context protocol, claude desktop, ai client: mcp
bot, chatbot, assistant, helper, secretary, tutor: agent
knowledge base, ask questions, semantic, rag: vector
remember: memory
prospect, signup: lead
client, buyer, shopper: customer
person, people, address book: contact
firm, business, organisation, organization, employer: company
research, lookup: enrich
resume: cv
cv: resume
applicant: candidate
enquiry: inquiry
town: city
forecast, temperature, humidity: weather
meeting, appointment, agenda: calendar
todo, dos, chore: task
bug, ticket: issue
article, blog: post
x, tweet: twitter
encyclopedia: wikipedia
y combinator, hn: hacker
purchase, buy, sale: order
charge, pay: payment
discount, voucher: coupon
receipt: expense
feed: rss
questionnaire: survey
presentation, deck: slides
graph, plot: chart
postgresql: postgres
mongo: mongodb
website, webpage, site: page
digest, sum, recap, condense, gist: summary summarize
categorize, categorise, triage: classify
tag: label
join, combine: merge
turn, transform: convert
synchronize, synchronise: sync
tell, ping, notify, alert, announce: message
text: sms
passphrase, encrypt: password
make, add, put: create
fetch, grab, pull, retrieve, list: get
change, edit, modify: update
purge, erase, remove, clear, cancel: delete
save, keep, log, record: store
check, verify: valid
`

const termsOf = (text: string) => wordsOf(text).map(termOf)

const synonyms = wordings
  .trim()
  .split('\n')
  .map((line) => line.split(': ') as [string, string])
  .map(([said, called]) => ({ phrases: said.split(', ').map((each) => ` ${termsOf(each).join(' ')} `), called }))

/** The request, followed by other words for what it says. A search gives later words less weight. */
export function withSynonyms(request: string): string {
  // The stemmer leaves the plural of an abbreviation as it is.
  const text = request.replace(/\b([A-Z]{2,})s\b/g, '$1')
  const said = ` ${termsOf(text).join(' ')} `
  const others = synonyms.filter(({ phrases }) => phrases.some((phrase) => said.includes(phrase)))
  return [text, ...others.map(({ called }) => called).filter((word) => !said.includes(` ${termOf(word)} `))].join(' ')
}
