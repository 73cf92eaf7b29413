import { boolean, date, listOf, number, type Shape, text, unknown, type ValueType } from './shape.ts'

type Methods = Map<string, Shape>

/** Names by what they return. */
const methods = (...groups: [Shape, string][]): Methods =>
  new Map(groups.flatMap(([returns, names]) => names.split(/\s+/).map((name) => [name, returns] as const)))

const namesIn = (...owners: object[]) => owners.flatMap((owner) => Object.getOwnPropertyNames(owner)).join(' ')

/** JavaScript's and Luxon's own. Those that n8n's Node has and an older one lacks are spelt out. */
const native: Record<ValueType, Methods> = {
  string: methods(
    [unknown, namesIn(String.prototype, Object.prototype)],
    [text, 'trim trimStart trimEnd toLowerCase toUpperCase slice substring substr replace replaceAll padStart padEnd'],
    [listOf(text), 'split'],
    [boolean, 'includes startsWith endsWith'],
    [number, 'indexOf lastIndexOf'],
  ),
  number: methods([unknown, namesIn(Number.prototype, Object.prototype)], [text, 'toFixed toString']),
  boolean: methods([unknown, namesIn(Object.prototype)]),
  array: methods(
    [unknown, namesIn(Array.prototype, Object.prototype)],
    [text, 'join'],
    [boolean, 'includes some every'],
    [number, 'indexOf findIndex'],
  ),
  object: methods([unknown, namesIn(Object.prototype)]),
  function: methods([unknown, namesIn(Function.prototype, Object.prototype)]),
  date: methods(
    [unknown, 'get getPossibleOffsets resolvedLocaleOptions toLocaleParts toBSON toObject toJSDate diff diffNow until'],
    [date, 'toUTC toLocal setZone reconfigure setLocale set plus minus startOf endOf'],
    [
      text,
      'toFormat toLocaleString toISO toISODate toISOWeekDate toISOTime toRFC2822 toHTTP toSQLDate toSQLTime toSQL',
    ],
    [text, 'toString toJSON toRelative toRelativeCalendar'],
    [number, 'valueOf toMillis toSeconds toUnixInteger'],
    [boolean, 'hasSame equals'],
  ),
}

const common: [Shape, string][] = [
  [boolean, 'isEmpty isNotEmpty toBoolean'],
  [number, 'toInt toFloat'],
  [date, 'toDateTime'],
]
const onDates: [Shape, string][] = [
  [unknown, 'beginningOf endOfMonth plus minus diffTo diffToNow'],
  [boolean, 'isBetween isDst isInLast isWeekend'],
  [number, 'extract'],
  [text, 'format'],
]

/** What n8n adds, in expressions only. A string that holds an ISO date takes those of dates. */
const added: Record<ValueType, Methods> = {
  string: methods(
    ...common,
    ...onDates,
    [unknown, 'toDate parseJson extractEmail extractDomain extractUrl extractUrlPath'],
    [text, 'hash removeMarkdown removeTags toSentenceCase toSnakeCase toTitleCase urlDecode urlEncode quote'],
    [text, 'replaceSpecialChars toJsonString base64Encode base64Decode'],
    [number, 'toNumber toDecimalNumber toWholeNumber length'],
    [boolean, 'isDomain isEmail isNumeric isUrl'],
  ),
  number: methods(...common, [number, 'ceil floor round abs'], [text, 'format'], [boolean, 'isInteger isEven isOdd']),
  boolean: methods(...common, [number, 'toNumber']),
  array: methods(
    ...common,
    [unknown, 'first last randomItem smartJoin merge mergeIntoObject'],
    [listOf(), 'removeDuplicates unique pluck compact chunk renameKeys union difference intersection append'],
    [number, 'sum min max average'],
    [text, 'toJsonString'],
  ),
  object: methods(
    ...common,
    [unknown, 'hasField removeField removeFieldsContaining keepFieldsContaining compact'],
    [listOf(), 'keys values'],
    [text, 'urlEncode toJsonString'],
  ),
  function: methods(),
  date: methods(...common, ...onDates),
}

const joined = (all: Methods[]): Methods =>
  new Map(all.flatMap((each) => [...each.keys()].map((key) => [key, unknown])))
const jsonTypes = ['string', 'number', 'boolean', 'array', 'object'] as const
const onJson = (table: typeof native) => joined(jsonTypes.map((type) => table[type]))

// A database node or a legacy Set can leave a JavaScript date in an item.
const nativeOnData = joined([onJson(native), methods([unknown, namesIn(Date.prototype)])])
const addedOnData = onJson(added)

const luxonSpans = `as shiftTo shiftToAll rescale toHuman negate mapUnits contains count splitBy splitAt divideEqually
  overlaps engulfs isAfter isBefore abutsStart abutsEnd toDuration mapEndpoints removeZeros`
const newer =
  'getAll setAll isSubsetOf isSupersetOf isDisjointFrom symmetricDifference toArray take drop next toBase64 toHex'
const others = [
  RegExp,
  Map,
  Set,
  Intl.DateTimeFormat,
  Intl.NumberFormat,
  Intl.Collator,
  Intl.Segmenter,
  Intl.PluralRules,
]
const onAnything = joined([
  nativeOnData,
  addedOnData,
  native.date,
  native.function,
  methods([
    unknown,
    `${luxonSpans} ${newer} of ${namesIn(Uint8Array.prototype, ...others.map((each) => each.prototype))}`,
  ]),
])

/** The methods that a value has, or undefined where it could have any. */
export function methodsOf({ type, source }: Shape, inExpression: boolean): Methods[] | undefined {
  if (type) return inExpression ? [native[type], added[type]] : [native[type]]
  if (source !== undefined) return inExpression ? [nativeOnData, addedOnData] : [nativeOnData]
  // An expression can load no library, so every value in it is of a kind known here.
  return inExpression ? [onAnything] : undefined
}

export const isDateMethod = (name: string): boolean => native.date.has(name)
export const isAddedMethod = (name: string): boolean => addedOnData.has(name)

export const dateProperties = new Set(
  `isValid invalidReason invalidExplanation locale numberingSystem outputCalendar zone zoneName year quarter month day
  hour minute second millisecond weekYear weekNumber weekday isWeekend localWeekday localWeekNumber localWeekYear
  ordinal monthShort monthLong weekdayShort weekdayLong offset offsetNameShort offsetNameLong isOffsetFixed isInDST
  isInLeapYear daysInMonth daysInYear weeksInWeekYear weeksInLocalWeekYear ts c o loc isLuxonDateTime`.split(/\s+/),
)

/** The functions that hang on global objects, such as `Math.round`. */
export const statics = new Map<string, Methods>([
  ['Math', methods([number, `${namesIn(Math)} f16round sumPrecise`])],
  ['JSON', methods([text, 'stringify'], [unknown, 'parse rawJSON isRawJSON'])],
  ['Object', methods([unknown, `${namesIn(Object, Object.prototype)} groupBy`], [listOf(), 'keys values entries'])],
  ['Array', methods([unknown, `${namesIn(Array)} fromAsync`], [boolean, 'isArray'])],
  ['Number', methods([unknown, namesIn(Number)])],
  ['String', methods([text, namesIn(String)])],
  ['Date', methods([number, 'now parse UTC'])],
  [
    'DateTime',
    methods(
      [date, 'now local utc fromJSDate fromMillis fromSeconds fromObject fromISO fromRFC2822 fromHTTP fromFormat'],
      [date, 'fromString fromSQL invalid min max fromFormatParser'],
      [unknown, 'isDateTime parseFormatForOpts expandFormat fromFormatExplain fromStringExplain buildFormatParser'],
    ),
  ],
])
