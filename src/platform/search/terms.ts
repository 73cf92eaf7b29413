import { stem } from 'porter2'

const fillers = new Set(
  `a about after all also am an and any are as at be been being but by can could d did do does doing for from had has
  have having he her here hers him his how i if in into is it its just ll m me might my of on or our ours please re s
  shall she should so some such t than that the their theirs them then there these they this those to too us ve very was
  we were what when where which while who whom whose will with would you your yours`.split(/\s+/),
)

// These scripts put no space between words, or none before a word's endings.
const unspaced = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`
const letter = String.raw`[\p{L}\p{M}\p{N}]`
const runs = new RegExp(`((?:(?=${letter})[${unspaced}])+)|(?:(?![${unspaced}])${letter})+`, 'gu')
const humps = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u

/** Anything longer is a hash or an encoded blob, which nobody searches by. */
const longestWord = 48

/** Each pair of neighbours, and each Chinese character alone, which is often a word. */
function pairs(run: string): string[] {
  const characters = [...run]
  const alone = characters.filter((character) => characters.length === 1 || /\p{sc=Han}/u.test(character))
  return [...alone, ...characters.slice(1).map((character, at) => characters[at] + character)]
}

const withoutAccents = (word: string) =>
  word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()

/** The words of a text, in lower case and less the fillers. `googleSheets` gives itself, `google` and `sheets`. */
export const wordsOf = (text: string): string[] => piecesOf(text).flatMap(wordsIn)

/** Cuts a text at each ASCII character that is no letter or digit. It is quick, and most pieces are one word. */
const piecesOf = (text: string): string[] => text.match(/[a-zA-Z\d\u0080-\uffff]+/g) ?? []

function wordsIn(piece: string): string[] {
  const words: string[] = []
  const isPlain = /^[a-zA-Z\d]+$/.test(piece)
  for (const [run = '', unbroken] of isPlain ? [[piece]] : piece.normalize('NFKC').matchAll(runs)) {
    if (unbroken) for (const pair of pairs(run)) words.push(pair)
    else if (run.length <= longestWord) {
      const lower = run.toLowerCase()
      const parts = lower === run ? [] : run.split(humps)
      for (const word of parts.length > 1 ? [lower, ...parts.map((part) => part.toLowerCase())] : [lower]) {
        if (!fillers.has(word)) words.push(isPlain ? word : withoutAccents(word))
      }
    }
  }
  return words
}

/** The form under which a word is indexed: `sending` and `sends` share one. */
export const termOf = (word: string): string => stem(word)

const startsUnspaced = new RegExp(`^[${unspaced}]`, 'u')
export const isUnspaced = (term: string): boolean => startsUnspaced.test(term)

const remembered = 200_000

/** Returns a function from a text to its terms, in order. It remembers the words that it has met, which is most of its speed. */
export function termReader(): (text: string) => string[] {
  const known = new Map<string, string[]>()
  return (text) => {
    if (known.size > remembered) known.clear()
    const terms: string[] = []
    for (const piece of piecesOf(text)) {
      let its = known.get(piece)
      if (!its) {
        its = wordsIn(piece).map(termOf)
        if (piece.length <= longestWord) known.set(piece, its)
      }
      for (const term of its) terms.push(term)
    }
    return terms
  }
}
