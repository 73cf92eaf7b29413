/*
 * n8n describes its general nodes in its own terms ("Split Out", "Edit Fields"), and people ask for them in theirs.
 * Each cue names a node, or one action of it, and the wording that calls for it.
 */

const ai = String.raw`\b(ai|llm|gpt[\w.-]*|chatgpt|openai|claude|anthropic|gemini|ollama|llama|mistral|groq|deepseek|language model)\b`
const unit = '(second|minute|min|hour|day|week|month)s?'
const weekday = '(mon|tues|wednes|thurs|fri|satur|sun|week)days?'
const withAi = (words: string) => `(?=.*${ai}).*?(${words})`

const triggers = {
  scheduleTrigger: String.raw`(every|each|once an?|twice an?|per) (\w+[- ]){0,2}?(${unit}|${weekday}|morning|evening|night|afternoon|quarter|weekend)|hourly|daily|nightly|weekly|monthly|cron|on a (schedule|timer)|periodic\w*|regularly|on ${weekday}|at (\d\d?(:\d\d)? ?[ap]m|\d\d?:\d\d|midnight|noon)|(first|last|1st) (day )?of (the|each|every) month`,
  webhook: String.raw`web ?hooks?|(an?|expose|create|build) (\w+ ){0,2}endpoint|(incoming|receives?|accepts?|on|listens? for) (an? )?(http|post|get|json|api|request)( request| call)?s?|callback|posted|(post|get|put) (to )?/[\w/:-]+|^(take|accept|receive|given)`,
  formTrigger: '(?<!(google|jot|type) ?)forms?(?![- ](data|encoded|urlencoded))|questionnaire',
  chatTrigger:
    '^an? (\\w+ )?chat|chat ?bot|chat (widget|interface|window|agent|assistant|trigger)|chat with|(in|via|through|from) (a |the )?chat|a chat message (arrives|is received)',
  errorTrigger: String.raw`(workflow|execution|automation)s? (\w+ )?(fails?|errors?|crash\w*|breaks?)|error (workflow|handler|trigger)|failed (workflow|execution)`,
  executeWorkflowTrigger:
    '(called|invoked|triggered|started) (by|from) (an?other|other|a parent) workflows?|(reusable|as a) sub-?workflow',
  manualTrigger: 'manually|on demand|by hand|one-off|(click|press)(ing)? (a |the )?(button|run|execute)',
  emailReadImap: 'imap',
  localFileTrigger: '(watch|monitor) (a |the )?(local )(folder|directory|file)|file (changes|appears) on disk',
  rssFeedReadTrigger: '(new|when\\w*|watch|monitor) [^,.]{0,80}(rss|feed)',
  mcpTrigger: '(as|expose|build|create) (an )?mcp server',
}

const flow = {
  respondToWebhook: String.raw`respond\w*|(answer|reply|return)s? (to the webhook|with )?(an? |the )?([{\[\d]|json|list|status|http|result|response)|(to|answer) the (\w+ )?caller|status code|http response`,
  if: 'if|unless|otherwise|else|whether|only when|depending|condition\\w*|branch|validate|true or false',
  switch:
    'route[sd]?|routing|switch|depending on|based on (its|the|their)|according to (its|the)|(several|multiple|different|three|four) (branches|paths|ways)|for anything else',
  filter: String.raw`filter\w*|keep (only|those|the ones|items)|only (keep|continue|proceed|pass|those|the|items|for|ones)|(drop|skip|ignore|discard|exclude|leave out) (?!duplic)\w+|(those|ones) (that|whose|with|where)`,
  'merge:combine':
    'merge|join|combine (the )?(two|both|data|results|them)|match (them|up)|wait for both|branches (back )?together|in parallel|both (results|lists|sources)',
  splitInBatches: String.raw`batch\w*|loop\w*|iterate|go through|one (at a time|by one)|\w+ at a time|chunks of|rate[- ]limit\w*`,
  wait: String.raw`wait(s|ing)?(?! for (\w+ )?(both|approval|response))|hold (\w+ ){0,2}(until|for)|paus\w+|delay\w*|sleep\w*|${unit} later(?! as)|after (\d+|an?|one|two|three) ${unit}`,
  stopAndError: '(throw|raise) (an? )?(error|exception)|(stop|fail|abort)( the \\w+)? with (an? )?(\\w+ )?error|abort',
  executeWorkflow:
    '(call|run|execute|start|trigger|invoke)s? (an?other|a different|a second|the \\w+) workflow|sub-?workflow',
  noOp: 'do nothing|no-?op',
}

const data = {
  httpRequest: String.raw`https?://\S+|\{api\}\S*|(?<!an? (\w+ )?)endpoint|apis?|rest|(?<!(receives?|incoming|accepts?|on) (an? )?)http (request|call)|url|curl|web ?(site|page)|scrape|ping|paginat\w+`,
  set: '(set|add|rename|map|keep|pick|change|edit) (\\w+ ){0,3}(fields?|values?|propert(y|ies)|variables?)|reshape|normali[sz]e|lower-?cased?|upper-?cased?',
  code: '(?<!(status|zip|post|postal|error|qr|discount|promo|country|a|no|not use a) )code|javascript|python|js|custom (logic|function|script)|calculate|compute|regex',
  splitOut: String.raw`split (\w+ ){0,3}(out|array|list|items)|(array|list) into (\w+ )?items|(each|every) (element|entry|line item|item in)|one item (per|for each)|flatten|unnest|explode|(list|array) of \w+[^.]{0,80} (each|at a time|every)|\w+: \[`,
  aggregate:
    'aggregate|into (one|a single) (item|list|array|message|email)|(collect|gather|combine) (all|the|them)|digest|(one|a single) (summary )?(message|email|list)|(answer|return|with) a list',
  summarize:
    'sum(?! ?mar)|totals|total (per|by|of|for)|average|group\\w* (\\w+ )?by|pivot|count\\w*|how many|(per|by) (region|category|customer|country|product|status)|minimum|maximum',
  sort: 'sort\\w*|order(ed)? (them |items |results )?by|rank|(highest|lowest|newest|oldest|largest) first|shuffle|alphabetical\\w*',
  limit: String.raw`(top|first|last|latest|newest) (\d+|n|few|three|five|ten)|(?<!rate[- ])limit|at most \w+ items`,
  removeDuplicates: 'duplicates?|de-?dup\\w*|unique|distinct',
  'removeDuplicates:removeItemsSeenInPreviousExecutions':
    "(already|previously|not yet|never|n't) (been )?(seen|processed|sent|posted)|seen before",
  compareDatasets: 'compare|diff|differences between|reconcile|in sync',
  dateTime: `(format|parse|convert|round) (\\w+ ){0,2}(date|timestamp)s?|(add|subtract) (\\w+ )?${unit}|time ?zones?|(days|hours) between (two|the)|iso date`,
  renameKeys: 'rename (\\w+ ){0,2}(keys?|fields?|columns?)',
  'html:extractHtmlContent': String.raw`scrap(e|ing)|css selectors?|html page|(parse|extract|from) (\w+ ){0,3}(html|web ?page)|h1|href|(web ?|product |the )page's|on (a|the) (web ?)?(page|site)`,
  'html:convertToHtmlTable': 'html table',
  'markdown:markdownToHtml': 'markdown (\\w+ )?(in)?to html|render markdown',
  'markdown:htmlToMarkdown': '(html|page) (in)?to markdown',
  'xml:xmlToJson': 'xml (in)?to json|(parse|read) (\\w+ )?xml|xml (is|like)|sitemap|soap',
  'xml:jsonToxml': '(to|into|as) xml',
  'extractFromFile:csv': String.raw`(read|parse|import|extract|load|from|download|uploaded|uploads) (\w+ ){0,3}csv|csv (in)?to`,
  'extractFromFile:xlsx': String.raw`(read|parse|import|extract|load|from) (\w+ ){0,5}(xlsx|excel (file|attachment))`,
  'extractFromFile:pdf': String.raw`(read|parse|extract|text|summari[sz]e)\w* (\w+ ){0,5}pdfs?|pdfs?[^.]{0,80} (extract|text)`,
  'convertToFile:csv':
    '(to|into|as|export|create|generate|build|attach|make|write) (an? |the )?csv|csv (export|report|of|with)',
  'convertToFile:xlsx': '(to|into|as) (an? )?(xlsx|excel (file|attachment))',
  'convertToFile:toJson': '(to|into|as) a json file|as json (to|in|each|every)',
  'readWriteFile:read': '(read|load|open) (\\w+ ){0,3}(from disk|local file)|file from disk',
  'readWriteFile:write': '(to|on) (the )?disk|(save|write) (\\w+ ){0,3}(locally|local file)',
  'compression:compress': 'zip(?! code)|gzip|compress',
  'compression:decompress': 'unzip|decompress|unpack',
  'crypto:hash': 'hash\\w*|sha-?\\d+|md5|checksum',
  'crypto:hmac': 'hmac|signature',
  'crypto:generate': 'uuid|random (string|token|id|password)',
  editImage: '(resize|crop|rotate|blur) (\\w+ ){0,2}(image|photo|picture)s?|watermark|thumbnail',
  rssFeedRead: 'rss|atom feed|news feeds?',
  executeCommand: '(shell|bash|terminal) (command|script)|run a command',
  ssh: '(on|in)(to)? (a|the|my|our) (remote )?(server|host|machine)',
  dataTable: 'data ?tables?',
}

const models = {
  agent: '(?<!(support|user|sales|estate|human)[- ])agents?|assistant|chat ?bot|(ai|llm|gpt) bot',
  chainLlm: `${withAi('summar\\w+|writ\\w+|draft\\w*|generat\\w+|translat\\w+|rewrite|ask|prompt|answer|explain|suggest|score|review')}|(summari[sz]e|tl;dr) (it|them|each|the|a|an|long)|(ask|prompt|call) (an? |the )?(llm|model)`,
  textClassifier: `classif\\w+|categori[sz]\\w+|triage|${withAi('(label|tag|sort)\\w* [^.]{0,80} (as|into) [^.]{0,80} or \\w+')}`,
  sentimentAnalysis: 'sentiment|positive or negative',
  informationExtractor: `${withAi('extract\\w*|pull out')}|structured (data|fields|information) from|(from|out of) (free|unstructured|raw) text`,
  outputParserStructured:
    'structured (output|json)|output parser|(model|llm|ai) (to )?(return|output|answer in)s? json|json schema',
  memoryBufferWindow: 'memory|remember\\w*|(conversation|chat) (history|context)|track of the conversation',
  memoryPostgresChat: 'postgres\\w* (chat )?memory|(memory|history) in postgres\\w*',
  memoryRedisChat: 'redis (chat )?memory|(memory|history) in redis',
  lmChatOpenAi: 'openai|gpt[\\w.-]*|chatgpt',
  lmChatAnthropic: 'claude|anthropic',
  lmChatGoogleGemini: 'gemini',
  lmChatOllama: 'ollama|llama\\w*|local (llm|model)',
  lmChatGroq: 'groq',
  lmChatMistralCloud: 'mistral',
  lmChatDeepSeek: 'deepseek',
  lmChatOpenRouter: 'openrouter',
  lmChatAzureOpenAi: 'azure openai',
  lmChatAwsBedrock: 'bedrock',
  'openAi:audio.transcribe': 'transcri\\w+|whisper|speech[- ]to[- ]text',
  'openAi:audio.generate': 'text[- ]to[- ]speech|read aloud|voice-?over',
  'openAi:image.generate': 'dall-?e|(generate|create|draw) (an? )?(\\w+ )?(image|picture|illustration)s?',
  'openAi:image.analyze': '(describe|analy[sz]e|caption) (\\w+ ){0,2}(image|photo|picture)s?',
  toolCalculator: 'calculator|do (math|maths|arithmetic)',
  toolWikipedia: 'wikipedia',
  toolSearXng: 'search the (web|internet)|web search',
  toolWorkflow: 'workflow as (a )?tool',
  mcpClientTool: 'mcp (client|tools?)|(connect to|from|use) (an |our |the )?mcp server',
  embeddingsOpenAi: 'embed\\w*',
  textSplitterRecursiveCharacterTextSplitter: 'into chunks|chunk (it|them|the|text|documents?)',
  vectorStoreInMemory: 'vector (store|database|db)|rag|semantic search',
  vectorStorePinecone: 'pinecone',
  vectorStoreQdrant: 'qdrant',
  vectorStorePGVector: 'pgvector',
  vectorStoreSupabase: 'supabase vector',
  vectorStoreWeaviate: 'weaviate',
  guardrails: 'guardrails?|jailbreak|prompt injection|pii',
}

const cues = Object.entries({ ...triggers, ...flow, ...data, ...models }).map(([target, wording]) => {
  const [name = '', action] = target.split(':')
  // A cue that looks over the whole text is tried at its start only.
  return { name, action, pattern: new RegExp(`(?<!\\w)(?:${wording.replace('(?=.*', '^(?=.*')})(?!\\w)`, 'is') }
})

export interface Cue {
  /** A short type name. */
  name: string
  action?: string
  at: number
  /** A longer match says more. */
  words: number
}

/** The general nodes that a text calls for, in the order that it does. */
export function cuesIn(text: string): Cue[] {
  return cues
    .flatMap(({ name, action, pattern }) => {
      const match = pattern.exec(text)
      return match ? [{ name, action, at: match.index, words: Math.min(3, match[0].split(' ').length) }] : []
    })
    .sort((a, b) => a.at - b.at)
}
