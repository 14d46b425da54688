/** Scripts written without spaces, where each character has to count as a word. */
export const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}'

const LETTER = `[[\\p{L}\\p{N}\\p{M}_]--[${UNSPACED}]]`
// A point between digits stays inside the word, so that "5" is not found in "3.5". So do the signs of C++ and C#,
// and a minus that is no hyphen.
const ANY_WORD = new RegExp(
  `[${UNSPACED}]|(?:-(?<![^\\s\\(:=]-)(?=\\d))?${LETTER}+(?:(?<=\\d)\\.\\d${LETTER}*)*(?:\\+\\+|#(?!\\w))?`,
  'gv',
)
const ASCII_WORD = /(?:-(?<![^\s(:=]-)(?=\d))?\w+(?:(?<=\d)\.\d\w*)*(?:\+\+|#(?!\w))?/g
const THOUSANDS_MARK = /,(?<=\d,)(?=\d{3}(?!\d))/g
/** Anything but ASCII, dashes, quotation marks, an ellipsis, and the arrows, boxes and ticks that tools print. */
const NOT_PLAIN = /[^\t-~\u2010-\u2015\u2018-\u2023\u2026\u2190-\u21ff\u2500-\u2775]/

/** Unicode classes cost several times as much as plain ones, and most text needs none. */
export function isPlain(text: string): boolean {
  return !NOT_PLAIN.test(text)
}

/** The text's words, without case, punctuation or thousands marks. */
export function words(text: string): string[] {
  const plain = isPlain(text)
  const folded = (plain ? text : text.normalize('NFKC').replaceAll('−', '-')).toLowerCase().replace(THOUSANDS_MARK, '')
  return folded.match(plain ? ASCII_WORD : ANY_WORD) ?? []
}

/** The words with one space before and after each, so that `includes` finds whole words only. Empty without any. */
export function normalise(text: string): string {
  const found = words(text)
  return found.length > 0 ? ` ${found.join(' ')} ` : ''
}

/** The normalised form of a whole text, from those of its parts. */
export function joinNormalised(parts: readonly string[]): string {
  const text = parts.map((part) => part.slice(1)).join('')
  return text && ` ${text}`
}
