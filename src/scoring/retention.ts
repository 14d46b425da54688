import { NEEDED, type Probe } from '../sessions/session.js'
import { memoizeWeakly, unique } from '../support/collections.js'
import type { Piece } from '../text/corpus.js'
import { joinNormalised, normalise, words } from '../text/normalise.js'
import { contentWords, STOP_WORDS } from '../text/words.js'

/** How many characters of normalised text may stand between an answer and its cue. */
const CUE_DISTANCE = 100
/** In a summary, so many words of the subject within so many characters do for a cue. */
const FOR_A_CUE = { words: 2, distance: 25 }

/** What to look for in a context, all normalised. */
export interface Literal {
  spellings: string[]
  cues: string[]
  /** The stems of the question and the cues, since a summary seldom keeps a cue's very words. Absent without cues. */
  subject?: ReadonlySet<string>
  /** Other names of the session that have a spelling in them, as `prod-db-replica` has `prod-db`. */
  longerNames?: string[]
}

export function toLiteral(spellings: readonly string[], cues: readonly string[] = []): Literal {
  return { spellings: spellings.map(normalise).filter(Boolean), cues: cues.map(normalise).filter(Boolean) }
}

/** Whether normalised text has one of the spellings, with a cue near it if there are any. */
export function holds(text: string, literal: Literal): boolean {
  const { cues } = literal
  return standsIn(text, literal, (start, end) => cues.length === 0 || cues.some((cue) => isNear(text, start, end, cue)))
}

/** Whether a normalised summary has a spelling among words of its subject. In tool output, that would match by chance. */
export function summaryHolds(text: string, literal: Literal): boolean {
  const { subject } = literal
  return subject !== undefined && standsIn(text, literal, (start, end) => isAmong(text, start, end, subject))
}

function standsIn(
  text: string,
  { spellings, longerNames = [] }: Literal,
  counts: (start: number, end: number) => boolean,
): boolean {
  for (const spelling of spellings) {
    // Without its leading space, since a search stops at every place where its first character stands.
    const bare = spelling.slice(1)
    const around = longerNames.filter((name) => name.includes(spelling))
    for (let at = text.indexOf(bare, 1); at >= 0; at = text.indexOf(bare, at + 1)) {
      const start = at - 1
      if (text[start] !== ' ' || around.some((name) => text.startsWith(name, start - name.indexOf(spelling)))) continue
      if (counts(start, at + bare.length)) return true
    }
  }
  return false
}

const normalisedWhole = memoizeWeakly((context: readonly Piece[]) =>
  joinNormalised(context.map(({ normalised }) => normalised)),
)

/** An answer and its cue may stand in neighbouring blocks, so the context is searched as one text. */
export function contextHolds(context: readonly Piece[], literal: Literal): boolean {
  return holds(normalisedWhole(context), literal)
}

function isNear(text: string, start: number, end: number, cue: string): boolean {
  const reach = CUE_DISTANCE + cue.length
  return (
    text.slice(Math.max(0, start - reach), start + 1).includes(cue) || text.slice(end - 1, end + reach).includes(cue)
  )
}

function isAmong(text: string, start: number, end: number, subject: ReadonlySet<string>): boolean {
  const from = text.lastIndexOf(' ', start - FOR_A_CUE.distance)
  const to = text.indexOf(' ', end + FOR_A_CUE.distance)
  const around = contentWords(text.slice(from, to < 0 ? undefined : to))
  return new Set(around.filter((stem) => subject.has(stem))).size >= FOR_A_CUE.words
}

/**
 * What `retained` looks for, or nothing where it cannot judge the probe: the answer has to stand in the evidence and,
 * without cues, be unlikely to match by chance. `evidence` is normalised; `elsewhere` gives the other texts that have a spelling.
 */
export function literalOf(probe: Probe, evidence: string, elsewhere: TextsWith): Literal | undefined {
  const literal = toLiteral(probe.answers, probe.cues)
  // A needed detail is reused by definition, so finding it elsewhere is no chance match.
  const isUsed = (spelling: string): boolean => probe.kind !== NEEDED && elsewhere(spelling).length > 0
  if (literal.cues.length === 0) literal.spellings = literal.spellings.filter((one) => !matchesByChance(one, isUsed))
  if (!holds(evidence, literal)) return undefined
  // The evidence may itself give the answer as part of a longer name.
  literal.longerNames = longerNamesOf(probe.answers, elsewhere).filter((name) => !evidence.includes(name))
  return literal.cues.length > 0 ? { ...literal, subject: subjectOf(probe) } : literal
}

type TextsWith = (spelling: string) => string[]

const HYPHENATED = /(?<![\w-])\w+(?:-\w+)+/g

/** Only a hyphenated answer can be part of another name: "30-minute" still says "30". */
function longerNamesOf(answers: readonly string[], elsewhere: TextsWith): string[] {
  const spellings = answers.filter((answer) => answer.match(HYPHENATED)?.[0] === answer).map(normalise)
  return spellings.flatMap((spelling) =>
    unique(elsewhere(spelling).flatMap((text) => text.match(HYPHENATED) ?? []))
      .map(normalise)
      .filter((name) => name.includes(spelling) && !spellings.includes(name)),
  )
}

function subjectOf({ question = '', cues = [], answers }: Probe): Set<string> {
  const ofAnswers = new Set(answers.flatMap(contentWords))
  return new Set([question, ...cues].flatMap(contentWords).filter((stem) => !ofAnswers.has(stem)))
}

const SMALL_NUMBER = /^(?:\d{1,2}|zero|one|two|three|four|five|six|seven|eight|nine|ten|twice|true|false|none|ok)$/
const PLAIN_WORD_OR_NUMBER = /^(?:\p{L}+|\d{3}|\d\.\d|(?:19|20)\d\d)$/u

function matchesByChance(spelling: string, isUsedElsewhere: (spelling: string) => boolean): boolean {
  const telling = words(spelling).filter((word) => !STOP_WORDS.has(word))
  const [only = ''] = telling
  if (telling.length !== 1) return telling.length === 0
  if (only.length < 2 || SMALL_NUMBER.test(only)) return true
  // A lone word or a short number is evidence only in a session that has no other use for it.
  return PLAIN_WORD_OR_NUMBER.test(only) && isUsedElsewhere(spelling)
}
