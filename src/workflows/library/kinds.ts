/** What an app is, which its node's description seldom says: most read "Consume the X API". */
const apps = {
  'crm sales contact':
    'hubspot pipedrive salesforce zohoCrm agileCrm copper freshworksCrm keap salesmate highLevel affinity',
  'newsletter mailing list marketing':
    'mailchimp mailerLite convertKit sendInBlue sendy mautic activeCampaign egoi getResponse emelia lemlist customerIo mailjet',
  'team chat channel': 'slack mattermost discord microsoftTeams matrix rocketchat googleChat zulip twist',
  'bot chat': 'telegram whatsApp line',
  'shop store ecommerce': 'shopify wooCommerce gumroad magento2',
  'database sql table': 'postgres mySql microsoftSql supabase snowflake questDb timescaleDb crateDb googleBigQuery',
  'database table': 'mongoDb airtable baserow nocoDb seaTable',
  'task todo project': 'todoist asana trello clickUp googleTasks microsoftToDo mondayCom wekan taiga',
  'ticket issue': 'jira linear zendesk freshdesk zammad helpScout',
  'storage file folder': 'googleDrive dropbox microsoftOneDrive box nextCloud awsS3 s3 ftp',
  'sms text phone': 'twilio vonage messageBird plivo msg91',
  'booking meeting appointment': 'calendly cal acuityScheduling googleCalendar',
  'form survey': 'typeform jotForm surveyMonkey formstack wufoo formIo',
  payment: 'stripe payPal paddle chargebee',
  'accounting invoice': 'quickbooks xero invoiceNinja',
  'queue broker': 'rabbitmq kafka amqp mqtt awsSqs',
  'blog cms': 'wordpress ghost strapi contentful storyblok webflow medium',
  social: 'twitter linkedIn facebookGraphApi reddit',
  'ocr scan receipt': 'awsTextract mindee',
  email: 'gmail microsoftOutlook emailSend emailReadImap mailgun sendGrid',
  'push notification phone': 'pushover pushbullet gotify pushcut',
  'oncall incident': 'pagerDuty signl4',
}

const kinds = new Map(Object.entries(apps).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind])))

/** Words for the kind of app that a node, its trigger or its tool belongs to. */
export const kindOf = (shortName: string): string => kinds.get(shortName.replace(/(Trigger|Tool)$/, '')) ?? ''
