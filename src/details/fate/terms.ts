import { stemmer } from 'stemmer'
import { memoize } from '../../support/collections.js'
import { UNSPACED } from '../../text/normalise.js'
import { contentWords, searchTerms } from '../../text/words.js'

function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/))
}

/** Words of conversation and of reporting it, which a summary adds and drops without changing a detail. */
const FILLER = wordSet(`
  according actually agent already always anything assistant currently ever everything get gets getting going good got
  great hey hmm kindly know let lets like likely looks made make makes making maybe mean means need needed needs oh ok
  okay one ones perfect please probably really remember right said say says see seems something still sure thank thanks
  thing things think told use used user uses using via want wanted wants way well without yeah yep never`)

/** On each line, words that count as the first: irregular forms, figures, and the commonest synonyms of a work log. */
const ALIKE = `
  2 two|3 three|4 four|5 five|6 six|7 seven|8 eight|9 nine|10 ten|11 eleven|12 twelve
  begin began begun|break broke broken|bring brought|build built|buy bought|catch caught|come came|draw drew drawn
  find found|forget forgot forgotten|give gave given|go went gone|hide hid hidden|hold held|keep kept|leave left
  lose lost|meet met|pay paid|run ran|send sent|take took taken|throw threw thrown|write wrote written
  child children|person people|index indices
  choose chose chosen pick picked|fail failure|fix resolve resolved|remove removal delete drop|show shown display
  change changed modify modified edit touch
  finish finished complete completed|latest newest|decide decision
  character char chars|config configuration|database db|directory dir folder|doc documentation|minute min mins
  repository repo|second sec secs`

const SAME_AS: ReadonlyMap<string, string> = new Map(
  ALIKE.trim()
    .split(/\s*[|\n]\s*/)
    .map((line) => line.split(' '))
    .flatMap(([first = '', ...others]) => others.map((other) => [other, first] as const)),
)

const FILLER_STEMS = new Set([...FILLER].flatMap(contentWords))
const SAME_STEMS = new Map([...SAME_AS].map(([word, first]) => [stemmer(word), stemmer(first)]))

/** As a coding agent's tool lists a file. */
export const LINE_NUMBER = /^\d+→(?!\d)/
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u')
const NUMBER_WITH_UNIT = /^(\d+(?:\.\d+)?)([a-z]{1,3})$/
const HASH = /^(?=.*\d)(?=.*[a-f])[\da-f]{8,}$/
/** A date is one term, so that "23" is not found in it. */
const DATE = /(?<!\d)(\d{4})-(\d\d)-(\d\d)T?/g
/** A flag or a file's name is one term more, so that "fix" is not `--fix`, nor "context" `context.go`. */
const WHOLE_NAME = /(?<![\w-])(?:--[a-z][a-z-]+|[a-z][a-z_-]+\.[a-z]{2,4}(?![\w(]))/g
/** Git shortens a hash to as few as this many characters. */
const SHORT_HASH = 7

const MOST_WORDS_KEPT = 100_000

export function spacedWords(text: string): string[] {
  return text.match(/\S+/g) ?? []
}

/** What is compared: stems, in order, with the parts of identifiers after them, and without words that say nothing. */
export function termsOf(text: string): string[] {
  const terms: string[] = []
  for (const word of spacedWords(text)) for (const term of termsOfWord(word)) terms.push(term)
  return terms
}

/** The terms of each word. An identifier is one word of several terms; in a script without spaces, a term is a word. */
export function termsByWord(text: string): (readonly string[])[] {
  return spacedWords(text).flatMap((word) => {
    const terms = termsOfWord(word)
    return terms.length > 0 && !HAS_UNSPACED.test(word) ? [terms] : terms.map((term) => [term])
  })
}

export const termsOfWord = memoize((word: string): readonly string[] => {
  const terms = searchTerms(word.replace(LINE_NUMBER, '').replace(DATE, '$1$2$3 ')).flatMap(toTerms)
  return terms.concat(word.toLowerCase().match(WHOLE_NAME) ?? [])
}, MOST_WORDS_KEPT)

function toTerms(stem: string): string[] {
  if (FILLER_STEMS.has(stem)) return []
  if (!isFigure(stem)) return [SAME_STEMS.get(stem) ?? stem]
  if (HASH.test(stem)) return [stem.slice(0, SHORT_HASH)]
  const [, number, unit] = (stem.length < SHORT_HASH && NUMBER_WITH_UNIT.exec(stem)) || []
  return number && unit ? [number, SAME_STEMS.get(unit) ?? unit] : [stem]
}

/** A number, a version or a hash: no other word can stand for it. */
export function isFigure(term: string): boolean {
  return /\d/.test(term)
}

/** A figure too long to turn up by chance. */
export function isValue(term: string): boolean {
  return term.length > 2 && isFigure(term)
}
