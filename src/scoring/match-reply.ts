import { stemmer } from 'stemmer'
import type { Probe } from '../sessions/session.js'
import { largest, mean, unique } from '../support/collections.js'
import { normalise, words } from '../text/normalise.js'
import { contentWords } from '../text/words.js'

// "More than 42" holds the answer 42, and says that it is something else.

type Bound = 'above' | 'below' | 'atLeast' | 'atMost' | 'other'

/** A tag, an arrow or a pair of brackets holds no sign. */
const SIGN = /<\/?[a-z][^<>]{0,80}>|<[\w.,-]{1,40}>|[-=]>|([<>!]=|[<>≤≥≠])(?=[\s*_`(]{0,4}[\p{Sc}v]?-?\.?\d)/gu
const SIGN_IN_WORDS: Record<string, string> = {
  ...{ '>': 'more than', '>=': 'at least', '≥': 'at least', '!=': 'other than' },
  ...{ '<': 'less than', '<=': 'at most', '≤': 'at most', '≠': 'other than' },
}

const MORE = '(?:more|greater|higher|larger|bigger|longer|later|newer|older) than|over|above|exceed(?:s|ed|ing)?'
const LESS = '(?:less|fewer|lower|smaller|shorter|earlier) than|under|below'
/** In normalised text, around the value. The first that fits stands. */
const WORDINGS: [Bound, RegExp][] = [
  [
    'atMost',
    new RegExp(` (?:(?:no|not) (?:${MORE})|at most|up to|(?:${LESS}) or equal to) § | § (?:at most|and under) `),
  ],
  ['atLeast', new RegExp(` (?:(?:no|not) (?:${LESS})|at least|(?:${MORE}) or equal to) § | § (?:at least|and up) `)],
  ['above', new RegExp(` (?:${MORE}|in excess of|upwards of|beyond) § `)],
  ['below', new RegExp(` (?:${LESS}|short of) § `)],
  ['other', / (?:other than|anything but) § | § (?:k|hundred|thousand|million|billion) /],
]
const AROUND_A_TIME: [Bound, RegExp][] = [
  ['above', / after § /],
  ['below', / (?:before|prior to) § /],
]

const ASKS_FOR: Record<Bound, RegExp> = {
  atMost: /\b(?:max|limit|cap\b|capped|ceiling|budget|most|up to|allow|upper|threshold|quota)/i,
  below: /\b(?:max|limit|cap\b|capped|ceiling|budget|under|below|less|fewer|before|upper|threshold|target|deadline)/i,
  atLeast: /\b(?:min\b|minimum|least|floor|require|need|lower|threshold)/i,
  above: /\b(?:min\b|minimum|over|above|more|exceed|after|lower|threshold)/i,
  other: /\b(?:hundred|thousand|million|billion)/i,
}
/** "Over 5433" and "under 7412" say where, when the number is a name. */
const ASKS_FOR_A_NAME = /\b(?:port|ticket|issue|id|code|order|account|channel)\b/i
const ASKS_FOR_A_TIME = /^when\b|\b(?:what|which) (?:year|date|day|time)\b/i
const ASKS_FOR_AN_AMOUNT = /\bhow (?:many|much|long|old|large|big)\b/i

/** The text with its comparison signs in words, which normalising keeps. */
function withSignsInWords(text: string): string {
  return text
    .replace(/[＜＞]/g, (wide) => wide.normalize('NFKC'))
    .replace(SIGN, (whole, sign?: string) => (sign ? ` ${SIGN_IN_WORDS[sign]} ` : whole))
    .replace(/(?<![\w.,+-])(\d[\d,.]*)\+(?![\w+])/g, ' at least $1 ')
}

/** How a normalised text bounds the value that § stands for, if it does. */
function boundOn(marked: string, question: string): Bound | undefined {
  const isName = ASKS_FOR_A_NAME.test(question) && !ASKS_FOR_AN_AMOUNT.test(question)
  const text = isName ? marked.replace(/ (?:over|under) § /g, ' § ') : marked
  const wordings = ASKS_FOR_A_TIME.test(question) ? [...WORDINGS, ...AROUND_A_TIME] : WORDINGS
  return wordings.find(([, wording]) => wording.test(text))?.[0]
}

/** An answer's value without the bound that opens it, so that "<42" is found in "under 42". */
function withoutBound(answer: string): string {
  const [, opening = '', value = answer] = /^((?: \p{L}+){1,5})( -?\d.*)$/u.exec(answer) ?? []
  return boundOn(`${opening} § `, '') ? value : answer
}

/** Whether the reply bounds a number otherwise than the answer does. Both are normalised, the reply with § for the number. */
function changesBound(reply: string, answer: string, question: string): boolean {
  const value = withoutBound(answer)
  if (!/^ -?\d/.test(value)) return false
  const [given, wanted] = [boundOn(reply, question), boundOn(answer.replace(value, ' § '), question)]
  if (given === wanted) return false
  // To a question about a limit, "up to 42" and "42" are the same.
  const only = given && wanted ? undefined : (given ?? wanted)
  return !only || !ASKS_FOR[only].test(question)
}

const MULTI_HOP = '1'
const OPEN_DOMAIN = '3'

/** LoCoMo's own rule, by category. Its stemmer is NLTK's variant of Porter's, and ours the original. */
function locomoScore(reply: string, { kind, answers: [gold] }: Probe): number {
  if (gold === undefined) return Number(/no information available|not mentioned/i.test(reply))
  if (kind === OPEN_DOMAIN) return tokenF1(reply, gold.split(';')[0] ?? '')
  if (kind !== MULTI_HOP) return tokenF1(reply, gold)
  const parts = reply.split(',')
  return mean(gold.split(',').map((wanted) => largest(parts.map((part) => tokenF1(part, wanted))))) ?? 0
}

function tokenF1(reply: string, gold: string): number {
  const [given, wanted] = [stems(reply), stems(gold)]
  const unmatched = [...wanted]
  for (const stem of given) {
    if (unmatched.includes(stem)) unmatched.splice(unmatched.indexOf(stem), 1)
  }
  const shared = wanted.length - unmatched.length
  return shared === 0 ? 0 : (2 * shared) / (given.length + wanted.length)
}

function stems(text: string): string[] {
  return text
    .toLowerCase()
    .replace(/[!-/:-@[-`{-~]/g, '')
    .split(/\s+/)
    .filter((word) => word && !['a', 'an', 'the', 'and'].includes(word))
    .map(stemmer)
}

// The ways in which a reply may write a value and still mean it.

const GROUPED_DIGITS = /(?<![\w./-])-?\d{1,3}(?:(?:[ \u00a0\u2007\u2009\u202f'’_]|\{,\})\d{3})+(?!\d)/g
const EMPHASIS = /(?<![\p{L}\p{N}_])(_{1,3})(?=[^\s_])(.{1,200}?)(?<=[^\s_])\1(?![\p{L}\p{N}_])/gu
const DECIMAL = /(?<= -?)(\d+)\.(\d*?)(0+)(?= )/g
const NAMES_A_VERSION = /\b(?:versions?|releases?|tags?|sections?|chapters?|v\d)/i
const NAMES_AN_AMOUNT =
  /[\p{Sc}%]|\b(?:much|price|costs?|amount|rate|ratio|total|fee|dollars|euros|usd|eur|seconds)\b/iu

type Spell = (text: string) => string

/**
 * Gives a text normalised, and with what people attach or not as they please set apart or left out: a unit, a version's
 * "v", a Korean particle, emphasis, the marks between thousands, zeros at the end of a decimal.
 */
function speller(question: string, answers: readonly string[], reply: string): Spell {
  const about = [question, ...answers, reply].join(' ')
  const [isVersion, isAmount] = [NAMES_A_VERSION.test(about), NAMES_AN_AMOUNT.test(about)]
  const underscoresCount = answers.some((answer) => /\b_|_\b/.test(answer))

  const withoutZeros = (number: string, whole: string, fraction: string, zeros: string): string => {
    // "1.000" may be a thousand, and Python 3.10 is not 3.1.
    const mayBeThousands = !fraction && zeros.length === 3
    const mayBeVersion = isVersion || (!isAmount && /^[1-9]\.[12]0$/.test(number))
    if (mayBeThousands || (fraction && mayBeVersion)) return number
    return fraction ? `${whole}.${fraction}` : whole
  }

  return (text) => {
    const unescaped = withSignsInWords(text.replaceAll('\\_', '_'))
    const plain = (underscoresCount ? unescaped : unescaped.replace(EMPHASIS, '$2'))
      .replace(GROUPED_DIGITS, (number) => number.replace(/(?!^-)\D/g, ''))
      .replace(/(?<![^\s(\p{Sc}*])\.(?=\d)/gu, '0.')
    return normalise(plain)
      .replace(/(?<= -?[\d.]+)(?=\p{L}{1,3} )/gu, ' ')
      .replace(/ v(?=\d+\.\d)/g, ' ')
      .replace(DECIMAL, withoutZeros)
      .replace(/(?<=\p{sc=Hangul})(?=\S)|(?<=\S)(?=\p{sc=Hangul})/gu, ' ')
  }
}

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

  const longest = largest(answers.map((answer) => words(answer).length))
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
