import { clip } from '../../core/values.ts'
import type { RecordedCall } from '../record/recordings.ts'
import { type Path, writePath } from '../values/syntax.ts'
import { givenBy } from './inputs.ts'
import type { LinkedCall } from './link.ts'
import { Link, leavesOf, valueIn } from './source.ts'
import type { Guess } from './write.ts'

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []

/** The same whatever the letter case, and whatever stands between the words. */
const plain = (text: string) => ` ${wordsOf(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).join(' ')} `

function literalIn(leaf: unknown): string | undefined {
  if (leaf instanceof Link) return leaf.pieces.filter((piece) => typeof piece === 'string').join('\0')
  return typeof leaf === 'string' ? leaf : undefined
}

/**
 * The text that a macro would repeat as it was recorded, although it seems to belong to that one time: to the
 * recorded inputs, to what was read, or to the day.
 */
export function leftovers(calls: LinkedCall[], inputs: Record<string, unknown>, ids: Map<RecordedCall, string>) {
  const named = givenBy(inputs).flatMap(({ value, source }) =>
    typeof value === 'string' && source.conversions.length === 0 && plain(value).trim().length > 3
      ? { words: plain(value), path: source.path }
      : [],
  )
  const readBy = new Map<string, number>()
  let emptyRead: number | undefined

  const doubtAbout = (text: string, { readOnly }: RecordedCall): string | undefined => {
    const words = plain(text)
    const input = named.find((each) => words.includes(each.words))
    if (input) return `It seems made from the input ${writePath(input.path)}`
    if (text === '' && emptyRead && !readOnly) return `It may be call ${emptyRead}'s result, which was empty too`
    const shared = [...new Set(wordsOf(text))].filter((word) => readBy.has(word))
    if (shared.length > 1 && /\s/.test(text))
      return `It seems written from call ${readBy.get(shared[0] ?? '')}'s result`
    const date = /(?<!\d)20\d\d-[01]\d-[0-3]\d(?!\d)/.exec(text)?.[0]
    return date && `It holds the date ${date}`
  }

  const guesses: Guess[] = []
  const report = (step: string, path: Path, doubt: string, text: string) =>
    guesses.push({
      step,
      argument: writePath(path),
      message: `${doubt}, but every run will send ${clip(JSON.stringify(text.replaceAll('\0', '…')), 60)}. Make it an input, or edit the macro.`,
    })
  for (const { call, args } of calls) {
    const step = ids.get(call)
    for (const { leaf, path } of step ? leavesOf(args) : []) {
      const text = literalIn(leaf)
      const doubt = text !== undefined && (text !== '' || leaf === '') && doubtAbout(text, call)
      if (step && doubt) report(step, path, doubt, text)
    }
    if (!call.readOnly) continue
    const [result, own] = [String(valueIn(call, ['text'])), new Set(wordsOf(JSON.stringify(call.args)))]
    if (result === '' && call.result?.content?.every(({ type }) => type === 'text')) emptyRead = call.n
    for (const word of wordsOf(result)) if (word.length > 3 && !own.has(word)) readBy.set(word, call.n)
  }
  return guesses
}
