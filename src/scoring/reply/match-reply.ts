import type { Probe } from '../../sessions/session.js'
import { unique } from '../../support/collections.js'
import { contentWords } from '../../text/content-words.js'
import { words } from '../../text/normalise.js'
import { changesBound, withoutBound } from './bounds.js'
import { locomoScore } from './locomo-score.js'
import { type Spell, speller } from './spelling.js'

/** The reply that the reader is told to give when the context does not say. LoCoMo's own rule accepts it too. */
export const ABSTENTION = 'Not mentioned'

// These read normalised text, in which "don't" is "don t".
const ABSTAINS =
  / (?:(?:not|never|(?:isn|wasn) t) (?:mentioned|stated|specified|given|provided|said|known|sure|enough information)|no (?:information|mention|record|idea)|(?:don t|do not) (?:know|have)|(?:doesn t|does not|didn t|did not|never) (?:say|tell|mention|specify|state|contain)|(?:can t|cannot|unable to) (?:tell|say|find|determine|answer|be determined)) |^ unknown $/
const GUESSES = / (?:probably|maybe|perhaps|likely|i guess|i think|my guess) /
const LIST_MARK = /,(?!\d{3}\b)|[;\n、，]| \/ |\bor\b|\band\b|または/i
const MOST_WORDS_BESIDE_THE_ANSWER = 40

/** A reply's score from 0 to 1: by the benchmark's own rule where the probe names one, else by normalised match. */
export function scoreReply(reply: string, probe: Probe): number {
  if (probe.scoring === 'locomo') return locomoScore(reply, probe)
  const { question = '' } = probe
  const loosely = speller(question, probe.answers, reply)
  const said = loosely(reply)
  if (probe.answers.length === 0) return Number(ABSTAINS.test(said) && !GUESSES.test(said))
  // An answer made of symbols has no words to match.
  if (probe.answers.includes(reply.trim())) return 1

  const wholeAnswers = spellings(probe.answers, loosely)
  const answers = wholeAnswers.map(withoutBound)
  const stale = spellings(probe.stale ?? [], loosely)
  // Longest first, so that a value inside another ("8" in "8 GB") is not taken for a mention of its own.
  const found = new Set<string>()
  let rest = said
  for (const value of [...answers, ...stale].sort((a, b) => b.length - a.length)) {
    if (rest.includes(value)) found.add(value)
    while (rest.includes(value)) rest = rest.replace(value, answers.includes(value) ? ' § ' : ' ')
  }
  const right = found.size > 0 && [...found].every((value) => answers.includes(value))
  const abstains = ABSTAINS.test(said) && !answers.some((answer) => ABSTAINS.test(answer))
  const isMisbounded = wholeAnswers.every(
    (whole) => !found.has(withoutBound(whole)) || changesBound(rest, whole, question),
  )
  const denies = / (?:not|(?:isn|wasn) t) § /.test(rest) || changesCurrency(reply, probe.answers) || isMisbounded
  return Number(right && !abstains && !denies && !listsGuesses(reply, rest, answers, question, loosely))
}

function spellings(values: readonly string[], loosely: Spell): string[] {
  // An answer's own marks between groups of digits may come back as spaces, which a reply has closed up.
  const spelt = values.flatMap((value) => [loosely(value), loosely(loosely(value))])
  return unique(spelt.map((value) => value.replace(/^ (?:a|an|the)(?= \S)/, '')).filter(Boolean))
}

function changesCurrency(reply: string, answers: readonly string[]): boolean {
  const [given = [], wanted = []] = [reply, answers.join(' ')].map((text): string[] => text.match(/\p{Sc}/gu) ?? [])
  return given.length > 0 && wanted.length > 0 && !given.some((sign) => wanted.includes(sign))
}

/** `rest` is the normalised reply with § in the answer's place. */
function listsGuesses(
  reply: string,
  rest: string,
  answers: readonly string[],
  question: string,
  loosely: Spell,
): boolean {
  const known = new Set(contentWords([loosely(question), ...answers].join(' ')))
  const novel = (text: string): string[] => contentWords(text).filter((word) => !known.has(word))
  const others = novel(rest)
  if (others.length > MOST_WORDS_BESIDE_THE_ANSWER || / § or | or § /.test(rest.replaceAll('§ or §', '§'))) return true
  const isBareList = /^[\w .§]*$/.test(rest) && others.length >= 4 && others.length === words(rest).length
  if (isBareList) return true

  const shapes = new Set(answers.flatMap(words).filter(hasDigit).map(shapeOf))
  const lookAlikes = unique(others.filter((word) => hasDigit(word) && shapes.has(shapeOf(word))))
  const pairs = lookAlikes.flatMap((word) => [` ${word} § `, ` § ${word} `])
  if (lookAlikes.length >= 2 || pairs.some((pair) => rest.replaceAll(' and ', ' ').includes(pair))) return true

  const longest = Math.max(...answers.map((answer) => words(answer).length))
  // A list is a run of short parts around the answer. What a reply goes on to explain or quote is none.
  const sketch = reply
    .split(LIST_MARK)
    .map((part) => {
      const said = loosely(part)
      if (answers.some((answer) => said.includes(answer))) return '§'
      if (words(said).length > longest + 1 || /["\d]:/.test(part)) return ' '
      return novel(said).length > 0 ? 'g' : ''
    })
    .join('')
  return /gg§|g§+g|§gg/.test(sketch)
}

function hasDigit(word: string): boolean {
  return /\d/.test(word)
}

function shapeOf(word: string): string {
  return word.replace(/\d/g, '0').replace(/\p{L}/gu, 'a')
}
