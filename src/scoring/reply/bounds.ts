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
export function withSignsInWords(text: string): string {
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
export function withoutBound(answer: string): string {
  const [, opening = '', value = answer] = /^((?: \p{L}+){1,5})( -?\d.*)$/u.exec(answer) ?? []
  return boundOn(`${opening} § `, '') ? value : answer
}

/** Whether the reply bounds a number otherwise than the answer does. Both are normalised, the reply with § for the number. */
export function changesBound(reply: string, answer: string, question: string): boolean {
  const value = withoutBound(answer)
  if (!/^ -?\d/.test(value)) return false
  const [given, wanted] = [boundOn(reply, question), boundOn(answer.replace(value, ' § '), question)]
  if (given === wanted) return false
  // To a question about a limit, "up to 42" and "42" are the same.
  const only = given && wanted ? undefined : (given ?? wanted)
  return !only || !ASKS_FOR[only].test(question)
}
