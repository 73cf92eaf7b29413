import { termOf, wordsOf } from '../../../platform/search/terms.ts'
import { type Action, actionsOf } from '../actions.ts'
import type { NodeType } from '../node-type.ts'

const termsOf = (text: string) => wordsOf(text).map(termOf)

/** Words that ask for the same thing. One word may stand in several lines. */
const verbs = [
  'send post notify alert tell message ping email mail text dm announce share publish tweet forward reply answer warn remind',
  'create add insert append new log save store record write put open file make book schedule upload push copy register track upsert sync subscribe archive submit raise start set cache',
  'get read fetch look lookup find list search select retrieve load pull check query download count export see view go show browse grab',
  'update edit change set modify mark move rename close resolve complete finish assign reopen reschedule correct',
  'delete remove drop clear archive purge erase cancel trash wipe unsubscribe revoke',
].map((line) => new Set(termsOf(line)))

/** What people say, and what n8n's labels say for it. */
const sayings: [RegExp, string][] = [
  [/\b(upsert|or update|or create|if it exists|if not add|sync)\b/i, 'upsert create update insert'],
  [/\b(approv\w+|sign-?off|(my|their|an?) ok(ay)?|to confirm)\b/i, 'wait response'],
  [
    /\b(all|every|list|unread|recent|latest|today's|tomorrow's|open \w+s|(rows|records|events|issues|emails|messages|tasks|orders|deals|contacts|cards|tickets|meetings|files|charges|invoices|customers|users|items|posts|products|payments|leads|pages))\b/i,
    'many',
  ],
  [/\b(look ?up|find)\b/i, 'search'],
  [/\b(sql|query)\b/i, 'execute query'],
  [/\b(e-?mails?|mail|dm|notification|alert)\b/i, 'message'],
  [/\b(meetings?|appointments?)\b/i, 'event'],
  [/\b(tickets?|bugs?)\b/i, 'issue'],
  [/\b(leads?|subscribers?|people|person)\b/i, 'contact member'],
  [/\b(images?|pictures?)\b/i, 'photo'],
  [/\b(tag|label)(s|led|ed)?\b/i, 'label add message'],
  [/\b(free|busy|available)\b/i, 'availability'],
  [/\b(react|emoji)\b/i, 'add reaction'],
  [/\b(objects?|attachments?|documents?|pdfs?|csv|json|backups?)\b/i, 'file'],
  [/\b(older than|expired)\b/i, 'execute query'],
  [/\barchive\b/i, 'remove label'],
  [/\b(similar(ity)?|semantic|relevant)\b/i, 'ranked'],
  [/\b(prs?)\b/i, 'pull request'],
]

/** The most used apps, each with its most used actions in order. */
const usual: Record<string, string> = {
  slack: 'message.post channel.history file.upload message.sendAndWait',
  gmail: 'message.send message.getAll message.reply message.addLabels message.markAsRead draft.create',
  googleSheets: 'sheet.append sheet.read sheet.update sheet.appendOrUpdate sheet.delete',
  microsoftExcel: 'worksheet.append worksheet.readRows',
  microsoftOutlook: 'message.send message.getAll',
  microsoftTeams: 'channelMessage.create',
  postgres: 'insert select executeQuery update upsert',
  mySql: 'insert select executeQuery update upsert',
  discord: 'message.send',
  telegram: 'message.sendMessage',
  notion: 'databasePage.create databasePage.getAll databasePage.update',
  airtable: 'record.create record.search record.update record.upsert',
  supabase: 'row.create row.getAll row.update',
  googleDrive: 'file.upload file.download fileFolder.search',
  googleCalendar: 'event.create event.getAll event.update',
  hubspot: 'contact.upsert contact.search',
  github: 'issue.create repository.getIssues',
  awsS3: 'file.upload file.download',
  redis: 'get set',
  twitter: 'tweet.create',
  mailchimp: 'member.create',
  microsoftOneDrive: 'file.upload file.download',
  dropbox: 'file.upload file.download',
  asana: 'task.create task.getAll',
  jira: 'issue.create issue.getAll',
  trello: 'card.create',
  mongoDb: 'document.insert document.find',
  salesforce: 'lead.create lead.getAll',
  stripe: 'charge.getAll',
  shopify: 'order.getAll',
}

export const favouritesOf = (type: string): string[] | undefined =>
  usual[type.replace(/^n8n-nodes-base\.|(Tool|Trigger)$/g, '')]?.split(' ')

/** Whether it is one of the most used apps, and so the better guess where a text names none. */
export const isCommon = (type: string): boolean => favouritesOf(type) !== undefined

const kindsOf = (terms: string[]) => verbs.filter((kind) => terms.some((term) => kind.has(term)))

export const hasVerb = (text: string): boolean => kindsOf(termsOf(text)).length > 0

export interface Choice {
  action: Action
  score: number
  /** Whether the text names both what is done and to what. */
  exact: boolean
}

/** A node's actions, the one that best fits the text first. */
export function chooseAction(node: NodeType, text: string): Choice[] {
  const own = new Set(termsOf(node.description.displayName))
  const said = termsOf(
    text
      .replace(/^\W*(label|tag) /i, 'add label ')
      .replace(/\b((in)?to|in|from) (\w+ ){0,3}(spread)?sheets?\b/i, 'row'),
  ).filter((term) => !own.has(term))
  const terms = new Set([...said, ...sayings.flatMap(([saying, meant]) => (saying.test(text) ? termsOf(meant) : []))])
  // Many verbs are nouns too ("message", "file", "record"), so the first one leads.
  const leading = said.find((term) => kindsOf([term]).length > 0)
  const [wanted, mentioned] = [kindsOf(leading ? [leading] : []), kindsOf(said)]
  const favourites = favouritesOf(node.type) ?? []
  const labels = actionsOf(node).map(({ label }) => termsOf(label).filter((term) => !own.has(term)))
  const worth = (term: string) =>
    labels.filter((label) => label.includes(term)).length <= labels.length / 8 ? 2.5 : 1.5
  const usualness = ({ id, isDefault }: Action) => {
    const rank = favourites.indexOf(id)
    if (rank < 0) return isDefault ? 0.8 : 0
    return rank < 2 ? 2.2 : 1.6
  }
  const isAmong = (kinds: Set<string>[], others: Set<string>[]) => kinds.some((kind) => others.includes(kind))

  const choices = actionsOf(node).map((action, at) => {
    const [verb = '', ...rest] = labels[at] ?? []
    const nouns = [...new Set(rest)]
    // "Create or update" has two verbs, and to create a message is to send it.
    const alsoDoes = / or update/i.test(action.label)
      ? 'updat'
      : verb === 'creat' && nouns.includes('messag')
        ? 'send'
        : ''
    const kinds = kindsOf([verb, alsoDoes])
    let verbScore = isAmong(kinds, wanted) ? 3 : Number(isAmong(kinds, mentioned))
    if (verb === leading) verbScore += 1
    // A verb of its own, such as "invite", says nearly all.
    if (terms.has(verb)) verbScore += kinds.length > 0 ? 0.5 : 4
    const matched = nouns.filter((term) => terms.has(term))
    const nounScore =
      matched.reduce((sum, term) => sum + worth(term), 0) - 0.8 * Math.min(2, nouns.length - matched.length)
    const standsAlone = verb === said[0] && (kinds.length === 0 || /\b(it|them)\b/.test(text))
    const exact = verbScore >= 3 && (matched.length > 0 || standsAlone)
    return { action, score: verbScore + nounScore + usualness(action), exact }
  })
  return choices.sort((a, b) => b.score - a.score)
}
