import type { Probe } from '../sessions/session.js'
import { contentWords } from '../text/content-words.js'
import { normalise, words } from '../text/normalise.js'
import { locomoScore } from './locomo-score.js'

/** The reply that the reader is told to give when the context does not say. LoCoMo's own rule accepts it too. */
export const ABSTENTION = 'Not mentioned'

// These read normalised text, in which "don't" is "don t".
const ABSTAINS =
  / (?:not (?:mentioned|stated|specified|given|provided|said|known|sure|enough information)|no (?:information|mention|record)|(?:don t|do not) (?:know|have)|(?:doesn t|does not|didn t|did not|never) (?:say|mention|specify|state|contain)|(?:can t|cannot|unable to) (?:tell|say|find|determine|answer|be determined)) |^ unknown $/
const LIST_MARK = /,(?!\d{3}\b)|[;\n、，]| \/ |\bor\b|または/i
const MOST_WORDS_BESIDE_THE_ANSWER = 40

/** A reply's score from 0 to 1: by the benchmark's own rule where the probe names one, else by normalised match. */
export function scoreReply(reply: string, probe: Probe): number {
  if (probe.scoring === 'locomo') return locomoScore(reply, probe)
  const said = normalise(reply)
  if (probe.answers.length === 0) return Number(ABSTAINS.test(said))

  const answers = spellings(probe.answers)
  // An answer made of symbols alone has no words to match.
  if (answers.length === 0) return Number(probe.answers.includes(reply.trim()))
  const stale = spellings(probe.stale ?? [])
  // Longest first, so that a value inside another ("8" in "8 GB") is not taken for a mention of its own.
  const found = new Set<string>()
  let rest = said
  for (const value of [...answers, ...stale].sort((a, b) => b.length - a.length)) {
    if (rest.includes(value)) found.add(value)
    while (rest.includes(value)) rest = rest.replace(value, answers.includes(value) ? ' § ' : ' ')
  }
  const right = answers.some((value) => found.has(value)) && [...found].every((value) => answers.includes(value))
  const disowned = ABSTAINS.test(rest) || / (?:not|(?:isn|wasn) t) § /.test(rest)
  return Number(right && !disowned && !listsGuesses(reply, rest, answers, probe.question ?? ''))
}

function spellings(values: readonly string[]): string[] {
  return values.map((value) => normalise(value).replace(/^ (?:a|an|the)(?= \S)/, '')).filter(Boolean)
}

/** `rest` is the normalised reply with § in the answer's place. */
function listsGuesses(reply: string, rest: string, answers: readonly string[], question: string): boolean {
  const known = new Set(contentWords([question, ...answers].join(' ')))
  const novel = (text: string): string[] => contentWords(text).filter((word) => !known.has(word))
  if (novel(rest).length > MOST_WORDS_BESIDE_THE_ANSWER || / § or | or § /.test(rest.replaceAll('§ or §', '§')))
    return true

  const shapes = new Set(answers.flatMap(words).filter(hasDigit).map(shapeOf))
  const lookAlikes = new Set(novel(rest).filter((word) => hasDigit(word) && shapes.has(shapeOf(word))))
  const longest = Math.max(...answers.map((answer) => words(answer).length))
  const alternatives = reply.split(LIST_MARK).filter((part) => {
    const holdsAnswer = answers.some((answer) => normalise(part).includes(answer))
    return !holdsAnswer && words(part).length <= longest + 1 && novel(part).length > 0
  })
  return lookAlikes.size >= 2 || alternatives.length >= 2
}

function hasDigit(word: string): boolean {
  return /\d/.test(word)
}

function shapeOf(word: string): string {
  return word.replace(/\d/g, '0').replace(/\p{L}/gu, 'a')
}
