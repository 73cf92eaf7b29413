import type { NodeDescription } from '../description.ts'

/** What people call an app besides its name. */
const nicknames: Record<string, string> = {
  googleSheets: 'g ?sheets?|google (sheet|spreadsheet)s?',
  googleDrive: 'g ?drive|(?<=(to|in|from|on|my|our|a|shared) )drive',
  googleCalendar: 'gcal',
  googleDocs: 'google doc',
  postgres: 'postgresql|psql',
  microsoftSql: 'sql server|mssql',
  mongoDb: 'mongo',
  mySql: 'mariadb',
  awsS3: 's3',
  twitter: 'twitter|tweets?|(?<=(on|to) )x(?=[ ,.]|$)',
  whatsApp: 'whatsapp',
  emailSend: 'smtp',
  openWeatherMap: 'openweather',
  mondayCom: 'monday(?= board)',
  facebookGraphApi: 'facebook|instagram',
  sendInBlue: 'sendinblue',
  sentryIo: 'sentry',
  ftp: 's?ftp',
  ssh: 'ssh',
  graphql: 'graphql',
  jwt: 'jwt',
}

/** Kinds of app, the most used first: where a text names the kind and none of its apps, it gets the first. */
const kinds: Record<string, string> = {
  'spreadsheets?|sheets?|worksheet': 'googleSheets microsoftExcel airtable',
  '(?<!(the|their|his|her|by|user|valid|invalid|verify|validate) (?=e-?mail\\b(?! (me|it|them|to)\\b)))e-?mail(s|ed|ing)?(?! (address|field|column|domain|is (in)?valid))|by e-?mail(?=\\W*$)|mail|inbox|mailbox':
    'gmail emailSend microsoftOutlook emailReadImap sendGrid mailgun awsSes mailjet',
  'database|db|sql|(?<!(html|data) )table':
    'postgres mySql supabase mongoDb microsoftSql airtable notion dataTable snowflake googleBigQuery baserow nocoDb',
  'calendar|meetings?|appointments?': 'googleCalendar microsoftOutlook calendly cal zoom',
  'sms|text messages?|text (me|them|him|her|the customer)': 'twilio vonage messageBird whatsApp telegram',
  '#[a-z][\\w-]*|channel|(notify|alert|tell|message) (the |my |our )?team':
    'slack discord microsoftTeams telegram mattermost googleChat youTube',
  crm: 'hubspot salesforce pipedrive zohoCrm',
  'weather|forecast': 'openWeatherMap',
  'cloud storage': 'googleDrive dropbox microsoftOneDrive awsS3 box',
  'mailing list|newsletter': 'mailchimp mailerLite convertKit sendInBlue activeCampaign gmail',
  'support tickets?|help ?desk': 'zendesk freshdesk jira helpScout zammad hubspot linear',
  'to-?do list': 'todoist microsoftToDo googleTasks asana trello',
  'on-call|incidents?': 'pagerDuty signl4 slack microsoftTeams',
  'push (an? )?notifications?': 'pushover pushbullet gotify',
  'pull requests?|repo|repository': 'github gitlab bitbucket',
  '(verify|validate) (an? |the )?e-?mail( address)?': 'hunter mailcheck',
  'enrich\\w*': 'clearbit uplead dropcontact',
  'ocr|scanned': 'mistralAi awsTextract',
  '(message )?queue': 'rabbitmq awsSqs kafka amqp',
  'shorten|short (link|url)': 'bitly yourls',
  'charts?|graph': 'quickChart',
  'cache|key-value': 'redis',
  translate: 'deepL googleTranslate',
}

/** Names that are everyday words too, and count only with their capital, inside a sentence. */
const everyday = new Set(
  `ads affinity analytics autopilot books box bubble cal chat cockpit comprehend contacts copper cortex currents docs drift
  drive emelia flow ghost gong harvest hunter iterable line linear matrix medium monday orbit paddle perspective raindrop segment
  slides sql storage tasks teams transcribe translate twist wise zoom evaluation`.split(/\s+/),
)

const spelled = (name: string) => name.replace(/[^\w ]/g, '\\$&').replace(/ |(?<=[a-z])(?=[A-Z])/g, ' ?')

/** The names by which a text can mention this node's app; none for a general node. */
export function namesOf({ name, displayName, codex }: NodeDescription): string[] {
  if (codex?.categories?.includes('Core Nodes') || name.startsWith('@n8n/')) return []
  const whole = displayName.replace(/ Trigger\b| \(.*\)/g, '')
  const plain = whole.replace(/( (Software|CRM|Business Cloud|Online|365|API|\d)|\.com)$/, '')
  const names = [whole, plain, plain.replace(/^(Google( Cloud)?|Microsoft|AWS) /, '')]
  return [...new Set(names)].filter((each) => each.length > 2)
}

export interface Mention {
  /** The app's types: its node, its trigger or both. */
  types: string[]
  at: number
  /** How far down its kind it is, where the text names only the kind. */
  guess?: number
}

const whole = (pattern: string) =>
  new RegExp(`(?<![\\w@/.-])(?:${pattern})(?![\\w@]|\\.\\w|(?<=excel) (file|attachment))`, 'gi')

/** Finds the apps that a text mentions. */
export class Apps {
  readonly #names: [name: string, types: string[]][]
  readonly #typesOf: (short: string) => string[]

  constructor(names: [name: string, types: string[]][], typesOf: (short: string) => string[]) {
    this.#names = names
    this.#typesOf = typesOf
  }

  /** By name, in order. Of two names that overlap, the longer counts. */
  named(text: string): Mention[] {
    const squeezed = text.toLowerCase().replaceAll(' ', '')
    const found = [
      ...Object.entries(nicknames).flatMap(([short, pattern]) =>
        [...text.matchAll(whole(pattern))].map((match) => ({ match, types: this.#typesOf(short) })),
      ),
      ...this.#names
        .filter(([name]) => squeezed.includes(name.toLowerCase().replaceAll(' ', '')))
        .flatMap(([name, types]) =>
          [...text.matchAll(whole(spelled(name)))]
            .filter((match) => !everyday.has(name.toLowerCase()) || isProperName(text, match))
            .map((match) => ({ match, types })),
        ),
    ].sort((a, b) => a.match.index - b.match.index || b.match[0].length - a.match[0].length)
    let end = 0
    return found.flatMap(({ match, types }) => {
      if (match.index < end || types.length === 0) return []
      end = match.index + match[0].length
      return [{ types, at: match.index }]
    })
  }

  /** For each kind of app that the text speaks of, that kind's apps. */
  kinds(text: string): Mention[][] {
    return Object.entries(kinds).flatMap(([pattern, apps]) => {
      const at = text.search(whole(pattern))
      return at < 0 ? [] : [apps.split(' ').map((short, guess) => ({ types: this.#typesOf(short), at, guess }))]
    })
  }
}

function isProperName(text: string, { 0: word, index }: RegExpExecArray): boolean {
  if (word === text.trim()) return true
  return (
    /^[A-Z]/.test(word) && !/^(Monday|SQL)$/.test(word) && /\w[,:]? $/.test(text.slice(Math.max(0, index - 3), index))
  )
}
