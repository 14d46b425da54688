import { unique } from '../../support/collections.js'
import { STOP_WORDS } from '../../text/words.js'
import { deniesItsItems } from './negation.js'
import { termsOf } from './terms.js'

export class Sentence {
  readonly terms: readonly string[]
  readonly has: ReadonlySet<string>
  private bare?: boolean
  private key?: string

  constructor(
    readonly text: string,
    /** It is an item under a heading such as "Things to avoid:". */
    readonly isDeniedAbove: boolean,
  ) {
    this.terms = termsOf(text)
    this.has = new Set(this.terms)
  }

  /** It is a name or a list of names, with no word about them. */
  get isBare(): boolean {
    this.bare ??= isBare(this.text)
    return this.bare
  }

  get sortKey(): string {
    this.key ??= this.terms.join()
    return this.key
  }
}

const LIST_MARK = /^\s*(?:[-*•]|\d{1,2}[.)])\s+/
const HEADING = /^#+ .{1,60}$|^.{1,60}:\W{0,3}$/
/** A semicolon or a bullet within a line parts notes as a line break does. */
const SENTENCE_END = /\s(?<=[.!?;•·]["'”)*]{0,2}\s)(?<!\b(?:e\.g|i\.e|vs)\.\s)|(?<=[。！？；])/
/** So does a comma between two whole clauses, unless the second goes on with the first. */
const BETWEEN_CLAUSES =
  /, (?<=(?:[^\s,]{1,40} ){3}[^\s,]{1,40}, )(?!(?:which|so|because|but|and|or|not) )(?=(?:[^\s,]+ ){3}[^\s,])/
/** A heading whose items follow on its own line. */
const LABEL = /^[^.;:]{1,60}:(?=\s.*;)/
/** A line of data can be of any length, and would hold every word by chance. */
const PIECE = /\S.{0,500}(?=\s|$)|\S{1,500}/gs

/** `known` has the sentences read so far, so that those which one summary takes from the last are read once. */
export function sentencesOf(text: string, known = new Map<string, Sentence>()): Sentence[] {
  const sentences: Sentence[] = []
  let heading = ''
  for (const line of text.split('\n')) {
    const words = line.replace(LIST_MARK, '').trim()
    if (!words) continue
    const isItem = LIST_MARK.test(line)
    const above = `${isItem ? heading : ''} ${LABEL.exec(words) ?? ''}`.trim()
    const isDeniedAbove = above !== '' && deniesItsItems(above)
    if (HEADING.test(words)) heading = words
    else if (!isItem) heading = ''
    for (const piece of words
      .split(SENTENCE_END)
      .flatMap((sentence) => sentence.split(BETWEEN_CLAUSES))
      .flatMap((clause) => clause.match(PIECE) ?? [])) {
      let sentence = known.get(piece)
      if (sentence?.isDeniedAbove !== isDeniedAbove) {
        sentence = new Sentence(piece, isDeniedAbove)
        known.set(piece, sentence)
      }
      sentences.push(sentence)
    }
  }
  return unique(sentences)
}

/** An identifier, a path or a figure, as it stands between spaces. */
const NAME = /\d|\w[_/.:=@]\w|[a-z][A-Z]|^\W*--\w|\w-\w+-\w|`.+`/
/** Text without spaces is prose, whatever names it holds. */
const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}]{2}/u
const NAME_WITH_VALUE = /[\w"`*](?:: | ?= ?)\S/
const SHORTEST_LIST = 5

function isBare(sentence: string): boolean {
  const words = sentence.split(/[\s,;，、]+/).filter((word) => /[\p{L}\d]/u.test(word))
  const plain = words.filter((word) => !NAME.test(word) || OTHER_SCRIPT.test(word))
  if (words.length < SHORTEST_LIST) return plain.length === 0 && !NAME_WITH_VALUE.test(sentence)
  const grammar = plain.filter((word) => STOP_WORDS.has(word.toLowerCase()) || OTHER_SCRIPT.test(word))
  if (grammar.length >= words.length / 10) return false
  if (sentence.split(NAME_WITH_VALUE).length > words.length / 4 + 1) return false
  return plain.length < words.length / 4 || sentence.split(/[,;]\s/).length > words.length * 0.7
}
