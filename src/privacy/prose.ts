// Secrets that a person types into a sentence. Only the words around them show what they are, and a wrong guess blanks
// an ordinary value in every session, so the value has to look the part as well.
import { matchesOf } from '../text/matches.js'
import { isDummy, isPlaceholder, looksRandom, type Secret } from './secret.js'

const PASSWORD =
  /\b(?:pass ?(?:word|phrase)|passwd|pwd?|passwort|contraseña|senha|mot de passe)(?![a-z])|пароль|密码|パスワード|비밀번호/
const KEY =
  /\b(?:(?:api|access|secret|licen[cs]e|auth|encryption|signing|master|admin|service|deploy)[ -]?key|token|secret)\b/
const LOGIN = /\b(?:credentials?|creds|log ?in|sign ?in|user(?:name)? ?(?:\/|and) ?pass(?:word)?)\b/
const LABEL = new RegExp(`(${PASSWORD.source})|(${KEY.source})|${LOGIN.source}`, 'gi')
/** The rule for assignments reads these, and can tell a value from code. */
const IS_ASSIGNED = /^(?:pass(?:word|wd|phrase)|pwd?|token|secret) ?[:=]/i

/** "for the staging database", or "we use there". */
const OF_WHAT = /(?: (?:for|of|to|on|in|at|from|I|we|you)(?: [^\s:=]{1,40}(?<![.,;!?])){1,6}?)??/
const VERB = /(?: (?:is|was|are|be|to|as|with|reads|ist|lautet|es|est|é))(?: now| still| set to| changed to)?/
const LINK = `\\*{0,2}(?:(?: (?:has been|has|will|should|must|got|gets)| (?:re)?set| changed){0,2}${VERB.source}[:,]?|'s| ?[:=：是为は는]| [-–—]|,)?`
const WORD = /[^\s"'`“”‘’<>，。\u3040-\u9fff\uac00-\ud7af]{4,200}/
const OPENING = /[("'`“‘]|\*\*/
const value = (before: string): RegExp =>
  new RegExp(`(?<link>${LINK})\\s{0,3}(?<opening>(?:${OPENING.source}){0,2})${before}(?<word>${WORD.source})`, 'iy')

/** The value may follow its label at once, or what the label is for. The nearer reading is tried first. */
const after = (pattern: RegExp): RegExp[] => [
  pattern,
  new RegExp(`${OF_WHAT.source.slice(0, -2)}(?=${VERB.source}\\b| ?[:=]| [-–—] )${pattern.source}`, 'iy'),
]
const AFTER_LABEL = after(value(''))
/** "deploy / X", "deploy:X" or "deploy and X". */
const AFTER_LOGIN = after(value('[\\w.@-]{2,60}["\'`]?(?: ?/ ?|:| and )["\'`]?'))
/** "X is the password", "use X as your API key". */
const BEFORE_LABEL = /(?:^|[\s("'`])([^\s"'`]{6,200})["'`]? (?:is|as) (?:the|my|our|your)(?: [a-z]{2,12})? $/i

/** What sentences about passwords and tokens name instead: algorithms, sizes, code, files and addresses. */
const ORDINARY = [
  /^(?:sha|md|aes|rsa|hs|rs|es|ed|base|utf|pbkdf|argon|bcrypt|scrypt|scram|hmac|oauth|pkcs|tls|rfc|iso|cve|x\.?509|v\d)[a-z\d.-]{0,12}$/i,
  /^\d+[-+]?(?:[a-z]{1,3}|[-a-z]*(?:char|bit|byte|digit|word|day|hour|minute)[-a-z]*)$|^[a-z-]+\d*-[a-z]+ed$/i,
  /^[\w.$]+[([{]|^[-/.~#@$\\[{(|]|:\/\/|\.[a-z]{1,5}(?::\d[\d:-]*)?$|=[^=]|\/.*\/[a-z_-]{3,}$/,
  /^\d{4}-\d\d-\d\d|^[A-Z]{2,10}-\d+$|^(?:[A-Z]+\d*_)+[A-Z\d]+$|^(?:[a-z]+\d?[_.])+[a-z]+\d?$/,
]

/** Passwords, keys and logins that a sentence gives, such as "with password X" or "the API key X". */
export function* prose(text: string): Generator<Secret> {
  for (const { 0: label, 1: isPassword, 2: isKey, index } of matchesOf(text, LABEL)) {
    if (IS_ASSIGNED.test(text.slice(index, index + label.length + 2))) continue
    const accepts = isKey ? looksLikeKey : looksLikePassword
    const patterns = isPassword || isKey ? AFTER_LABEL : AFTER_LOGIN
    const found = patterns.map((pattern) => valueAfter(text, index + label.length, pattern))
    if (isPassword || isKey) found.push(valueBefore(text, index))
    const secret = found.find((one) => one && !isOrdinary(one.value) && accepts(one))
    if (!secret) continue
    const { start, value } = secret
    yield { rule: 'prose', start, end: start + value.length, values: [value] }
  }
}

interface Candidate {
  start: number
  value: string
  /** A verb or a sign leads to it, and not a mere space. */
  isStated?: boolean
  isQuoted?: boolean
}

function valueAfter(text: string, from: number, pattern: RegExp): Candidate | undefined {
  pattern.lastIndex = from
  const { link = '', opening = '', word } = pattern.exec(text)?.groups ?? {}
  if (!word) return undefined
  const start = pattern.lastIndex - word.length
  // Otherwise the label is only the start of a longer name.
  if (start === from) return undefined
  const isQuoted = /["'`“‘]$/.test(opening) && /["'`”’]/.test(text.charAt(pattern.lastIndex))
  return {
    start,
    value: isQuoted ? word : word.replace(/(?:[.,;:?)]|\*\*){1,4}$/, ''),
    isStated: / \w/.test(link),
    isQuoted,
  }
}

function valueBefore(text: string, labelStart: number): Candidate | undefined {
  if (!/ (?:is|as) /.test(text.slice(Math.max(0, labelStart - 24), labelStart))) return undefined
  const from = Math.max(0, labelStart - 240)
  const before = text.slice(from, labelStart)
  const [, value] = BEFORE_LABEL.exec(before) ?? []
  return value ? { start: from + before.lastIndexOf(value), value } : undefined
}

function isOrdinary(value: string): boolean {
  return isPlaceholder(value) || isDummy(value) || ORDINARY.some((shape) => shape.test(value))
}

function looksLikeKey({ value }: Candidate): boolean {
  return /^[\w+/.~-]+=*$/.test(value) && looksRandom(value)
}

function looksLikePassword({ value, isStated, isQuoted }: Candidate): boolean {
  if (value.length < 6) return false
  if (!/\p{L}/u.test(value)) return !!isStated && /^\d+$/.test(value)
  if (/\d|\p{L}[!@#$%^&*]+\p{L}/u.test(value) || looksRandom(value)) return true
  // A word alone is as likely to say what is wrong with the password.
  return !!isStated && !!isQuoted && !/pass|invalid|incorrect|wrong|missing|expired/i.test(value)
}
