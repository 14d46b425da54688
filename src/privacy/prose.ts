// Secrets that a person types into a sentence. Only a label nearby shows what they are, and a wrong guess blanks an
// ordinary value in every session. So the looser a value's tie to its label, the more it has to look the part.
import { matchesOf } from '../text/matches.js'
import { isDummy, isPlaceholder, looksRandom, type Secret } from './secret.js'

const PASSWORD =
  /\b(?:pass ?(?:word|phrase|code)|passwd|pwd?|pass(?= is\b)|passwort|contraseña|senha|mot de passe)\b|пароль|密码|パスワード|비밀번호/
const KEY =
  /\b(?:(?:api|access|secret|licen[cs]e|auth|encryption|signing|master|admin|service|deploy|my|our|your)[ -]?key|token|secret|bearer|(?<=my |our |the )pat)\b/
const LOGIN = /\b(?:credentials?|creds|log ?in|sign ?in)\b/
const LABEL = new RegExp(`(${PASSWORD.source})|(${KEY.source})|${LOGIN.source}`, 'gi')
/** The label is part of a name, or is assigned to. Another rule reads that, and can tell a value from code. */
const IN_CODE = /^(?:[-./]\w|[([)"'`]\W|[([]| ?=)/
const IS_A_NAME = /^(?:pass(?:word|wd|phrase|code)|pwd?|token|secret):/i

/** A gap that ends in a linking word, but holds others. */
const LOOSE_TIE = ' which is '

const REACH = 200
const MOST_WORDS_BETWEEN = 9
/** A line break ends it too, escaped or not, unless the value has been announced. */
const SENTENCE_END = /[.!?;](?:\s|$)|。|\\[nu]|<[!/]|(?<![:`\s]| is)[ \t\r]*\n/
const WORD = /[^\s"'`“”‘’<>|*：，\u3040-\u9fff\uac00-\ud7af]+/g
const LINKS = /is|was|are|be|to|as|now|try|use|ist|lautet|es|est|é|[是为は는]|[:=：|–—-]|->|'s/
const ONLY_LINKS = new RegExp(`^(?:${LINKS.source}|has|been|will|set|reset|changed|still|[\\s,("'\`“‘*]){0,40}$`, 'i')
const ENDS_IN_LINK = new RegExp(`(?:^|\\s|(?=[:：]))(?:${LINKS.source})[\\s("'\`“‘*]{0,12}$`, 'i')
/** "deploy / X", "deploy and X" or "deploy with X". */
const ENDS_IN_USER = /[\w@]{2}["'`]?(?: \/| and| with) ["'`]?$/
/** "deploy:X" or "deploy/X". */
const USER_AND_PASSWORD = /^[\w.@-]{2,60}[:/](?=[^:/]{6,}$)/
/** "X is the password", "use X as your API key". */
const BEFORE_LABEL = /(?:^|[\s("'`])([^\s"'`]{6,200})["'`]? (?:is|as|for) (?:the|my|our|your)(?: [a-z]{2,12})? $/i
const IN_QUOTES = /^(?: (?:is|was|to)):? ["“]([a-z]+(?: [a-z]+){3,11})["”]/i

/** What sentences about passwords and tokens name instead: algorithms, sizes, code, files, dates and tickets. */
const ORDINARY = [
  /^(?:sha|md|aes|rsa|hs|rs|es|ed|base|utf|u?int|pbkdf|hmac|oauth|pkcs|tls|rfc|iso|cve|x\.?|v)-?\d[a-z\d.-]{0,10}$|^(?:argon2|scram|pbkdf2|hmac)/i,
  /^\d+[-+]?(?:[a-z]{1,3}|[-a-z]*(?:char|bit|byte|digit|word|day|hour|minute)[-a-z]*)$|^[a-z-]+\d*-[a-z]+ed$/i,
  /^[\w.$]+[([{]|^[-/.~@\\[{(]|^#\d+$|:\/\/|\.[a-z]{1,5}(?::\d[\d:-]*)?$|=[^=]|\/[a-z_-]{3,}$|^\w+@\w+$/,
  /^\d{4}-\d\d-\d\d|^[A-Z]{2,10}-\d+$|^(?:[A-Z]+\d*_)+[A-Z\d]+$|^(?:[a-z]+\d?[_.])+[a-z]+\d?$/,
]

interface Candidate {
  start: number
  value: string
  /** What stands between the label and it. */
  gap: string
  isQuoted: boolean
}

/** Passwords, keys and logins that a sentence gives, such as "with password X" or "the API key X". */
export function* prose(text: string): Generator<Secret> {
  for (const { 0: label, 1: ofPassword, 2: ofKey, index } of matchesOf(text, LABEL)) {
    const end = index + label.length
    if (IN_CODE.test(text.slice(end, end + 2)) || IS_A_NAME.test(text.slice(index, end + 1))) continue
    const following = wordsAfter(text, end)
    const found = ofPassword
      ? [...passphrase(text, end), ...[...following, ...wordBefore(text, index)].filter(isPassword)]
      : ofKey
        ? [...following, ...wordBefore(text, index)].filter(isKey)
        : following.flatMap(afterUser).filter(isPassword)
    const [secret] = found
    if (secret) yield { start: secret.start, end: secret.start + secret.value.length, values: [secret.value] }
  }
}

function wordsAfter(text: string, from: number): Candidate[] {
  const near = text.slice(from, from + REACH)
  const end = SENTENCE_END.exec(near)
  // An exclamation mark may be a password's own.
  const sentence = end ? near.slice(0, end.index + (end[0].startsWith('!') ? 1 : 0)) : near
  return matchesOf(sentence, WORD)
    .slice(0, MOST_WORDS_BETWEEN + 1)
    .filter(({ 0: word, index }) => index > 0 && word.length >= 6)
    .map(({ 0: word, index }) => {
      const [, opening = '', value = ''] = /^(\(?)(.*?)[,:)]{0,3}$/.exec(word) ?? []
      const isQuoted = /["'`“‘]/.test(near.charAt(index - 1)) && /["'`”’]/.test(near.charAt(index + word.length))
      return { start: from + index + opening.length, value, gap: near.slice(0, index), isQuoted }
    })
}

function wordBefore(text: string, labelStart: number): Candidate[] {
  if (!/ (?:is|as|for) /.test(text.slice(Math.max(0, labelStart - 24), labelStart))) return []
  const from = Math.max(0, labelStart - REACH)
  const before = text.slice(from, labelStart)
  const [, value] = BEFORE_LABEL.exec(before) ?? []
  return value ? [{ start: from + before.lastIndexOf(value), value, gap: LOOSE_TIE, isQuoted: false }] : []
}

function passphrase(text: string, from: number): Candidate[] {
  const [whole = '', value] = IN_QUOTES.exec(text.slice(from, from + REACH)) ?? []
  return value ? [{ start: from + whole.length - 1 - value.length, value, gap: ' is ', isQuoted: true }] : []
}

function afterUser(word: Candidate): Candidate[] {
  const { length } = USER_AND_PASSWORD.exec(word.value)?.[0] ?? ''
  if (length === 0 && !ENDS_IN_USER.test(word.gap)) return []
  const isPair = word.gap.includes(' / ') || ONLY_LINKS.test(word.gap.replace(/with/, ''))
  return [
    { start: word.start + length, value: word.value.slice(length), gap: isPair ? ' ' : word.gap, isQuoted: false },
  ]
}

function isOrdinary(value: string): boolean {
  return isPlaceholder(value) || isDummy(value) || ORDINARY.some((shape) => shape.test(value))
}

function isKey({ value, gap }: Candidate): boolean {
  const isTied = ONLY_LINKS.test(gap) || (ENDS_IN_LINK.test(gap) && value.length >= 16)
  return isTied && /^[\w+/.~-]+=*$/.test(value) && looksRandom(value) && !isOrdinary(value)
}

function isPassword({ value, gap, isQuoted }: Candidate): boolean {
  if (value.length < 6 || isOrdinary(value)) return false
  const isMixed = /\p{L}/u.test(value) && /\d|\p{L}[!@#$%^&*]+\p{L}/u.test(value)
  if (!ONLY_LINKS.test(gap)) return isMixed && (ENDS_IN_LINK.test(gap) ? !isName(value) : isChosen(value))
  if (isMixed || looksRandom(value)) return true
  // A word alone is as likely to say what is wrong with the password.
  const isPlain = /^\d+$/.test(value) || (isQuoted && !/pass|invalid|incorrect|wrong|missing|expired/i.test(value))
  return isPlain && /\b(?:is|was)\b/.test(gap)
}

/** As code names things: "sha1Digest", "toBase64". */
function isName(value: string): boolean {
  return /^[a-z]+\d*(?:[A-Z][a-z]{2,}\d{0,2})+$|^(?:[A-Z][a-z]+\d{1,2})+(?:[A-Z][a-z]{2,})+$/.test(value)
}

/** As people choose a password that has to have a capital and a digit. */
function isChosen(value: string): boolean {
  return (
    value.length >= 8 &&
    /[A-Z]/.test(value) &&
    /[a-z]/.test(value) &&
    /\d{2}|\d.*[!@#$%^&*]|[!@#$%^&*].*\d/.test(value) &&
    !isName(value)
  )
}
