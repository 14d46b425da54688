import { matchesOf } from '../text/matches.js'
import { isDummy, isPlaceholder, looksRandom, type Secret } from './secret.js'

/** How the name of a secret ends. What comes before it is read afterwards, which keeps the search quick. */
const NAME_END = /(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|key(?:[_-](?:base|data))?|auth|credentials?)/
const VARIANT = /(?:[_-]?\d{1,2}|[_-](?:prod|production|live|staging|dev|old|new|value))?/
const SIGN = /["'`*\]]{0,2}[ \t]{0,40}(?:: ?str(?:ing)? ?=|=>|[:?]?=(?!=)|:(?!:))\*{0,2}[ \t]{0,40}/
/** Kubernetes, ECS and .NET give the name and the value as two fields, and YAML may start a value on the next line. */
const FIELD = /["']?,?\s{1,60}["']?value["']?[:=] ?|: [|>]-?\r?\n[ \t]{1,40}/
const NAME = new RegExp(`${NAME_END.source}${VARIANT.source}(?=(${FIELD.source}|${SIGN.source}|>|[ \\t]{1,8}))`, 'gi')
const NAME_START = /[\w.-]*$/
/** Within quotes, or else up to a space, a closing tag or the next field of a query or a connection string. */
const VALUE = /(["'`])([^\n]{0,4000}?)\1|["'`]?((?:(?![&;,][\w -]{1,30}=|,\w{1,30}:|<\/)[^\s"'`]){1,4000})/y
/** No name is looked for within a longer value, so that a text of nothing but names is not read over and over. */
const LONGEST_REREAD = 200

const OF_PASSWORD = /pass(?:word|wd|phrase|code)|(?:^|[_.-])(?:pass|pw)(?![a-z])|[_.-]pwd/i
const OF_PASSWORD_BY_CASE = /[a-z]P(?:ass|wd)$|^[Pp]wd$|SSHPASS|PGPASS|DBPASS/
const OF_KEY =
  /secret|token|credential|auth$|(?:api|access|account|private|signing|encryption|master|auth|license|subscription|client|app|service)[_.-]?key/i
const OF_NO_SECRET =
  /(?:public|publishable|page|next|continuation|cursor|sync|idempotency|cache|primary|partition)[_.-]?(?:key|token)/i
const SHOUTED = /^[A-Z][A-Z\d_]+$/

const DOT = /(?:\??\.|::|->)/.source
const REFERENCE = String.raw`[!&*(]*[A-Za-z_$][\w$]*(?:${DOT}[A-Za-z_$][\w$]*)*`
const CALL_OR_INDEX = /[([<{]["'\w.$,:-]*(?:[)\]>([].*)?|\).{0,3}/.source
const MEMBER = String.raw`${DOT}(?:[A-Za-z_$]+|\w+_\w+)!?`
const CODE = new RegExp(`^${REFERENCE}(?:${CALL_OR_INDEX}|${MEMBER})$|^[[{()]|^(?:null|\\w+Array)\\b`)
/** In the environment a value is no code, unless it plainly is. */
const PLAINLY_CODE = /env\b|^(?:os|self|this|config|settings)\.|[([]$|\(\)?$/i
const PATH = /^(?:~|\.{1,2})?\/[a-z._-]+(?:\/[\w.-]+)*$|^\w+:\/\//
const WORDS = /^[\p{L}_ .,:!?'-]+$/u

interface Assignment {
  name: string
  sign: string
  value: string
  quoted: boolean
  endsLine: boolean
}

/** Values that are given to a secret's name: in the environment, YAML, JSON, XML, code, a flag, a header or a query. */
export function* assignments(text: string): Generator<Secret> {
  let covered = 0
  for (const { 0: nameEnd, 1: sign = '', index } of matchesOf(text, NAME)) {
    if (index < covered) continue
    const before = text.slice(Math.max(0, index - 48), index)
    const name = (NAME_START.exec(before)?.[0] ?? '') + nameEnd
    const lead = before.slice(0, before.length + nameEnd.length - name.length)
    if (!assigns(lead, name, sign)) continue

    VALUE.lastIndex = index + nameEnd.length + sign.length
    const match = VALUE.exec(text)
    if (!match) continue
    const [whole, , inQuotes, bare = ''] = match
    const value = inQuotes ?? trimmed(bare, lead)
    const start = match.index + (/^["'`]/.test(whole) ? 1 : 0)
    const end = start + value.length
    if (bare.length > LONGEST_REREAD) covered = end
    if (sign === '>' && !text.startsWith('</', end)) continue
    const endsLine = /^ ?(?:[\r\n#]|$)/.test(text.slice(end, end + 2))
    if (!isSecret({ name, sign, value, quoted: inQuotes !== undefined, endsLine })) continue
    covered = end
    yield { start, end, values: [value] }
  }
}

/** A space assigns only after a flag and in a Dockerfile, and `>` only in a tag. */
function assigns(lead: string, name: string, sign: string): boolean {
  if (sign === '>') return lead.endsWith('<')
  if (sign.trim() === '')
    return name.startsWith('-') || /(?:ENV|setenv|setx) $/.test(lead) || /^aws_|^requirepass$/.test(name)
  return !/\$\{?$/.test(lead)
}

/** A value without quotes, less the punctuation or the further fields that follow it. */
function trimmed(bare: string, lead: string): string {
  const field = /[?&]$/.test(lead) ? bare.replace(/[&#].*/, '') : bare
  let end = field.length - (field.endsWith('**') ? 2 : 0)
  while (end > 0 && ',;.)}\\'.includes(field.charAt(end - 1))) end--
  return field.slice(0, end)
}

function isOfPassword(name: string): boolean {
  return OF_PASSWORD.test(name) || OF_PASSWORD_BY_CASE.test(name)
}

function isSecret(assignment: Assignment): boolean {
  const { name, sign, value, quoted } = assignment
  if (value.length < 4 || isPlaceholder(value) || isDummy(value) || PATH.test(value)) return false
  const inEnvironment = sign === '=' && SHOUTED.test(name)
  if (!quoted && CODE.test(value) && (!inEnvironment || PLAINLY_CODE.test(value))) return false
  if (isOfPassword(name)) return couldBePassword(assignment)
  if (OF_NO_SECRET.test(name)) return false
  if (!OF_KEY.test(name)) return /^[A-Z\d_]+_KEY$|key-data$/.test(name) && looksRandom(value)
  // People choose these as they choose passwords, while "token" and "key" name much else.
  const isChosen = /secret(?:[_-]?key)?$|_authToken$/i.test(name) || (SHOUTED.test(name) && /\d/.test(value))
  return looksRandom(value) || (isChosen && value.length >= 8 && !/^[\d.]+$/.test(value) && couldBePassword(assignment))
}

function couldBePassword({ name, sign, value, quoted, endsLine }: Assignment): boolean {
  if (/^pass$/i.test(name)) return /\d/.test(value) && /[a-z]/i.test(value) && value.length >= 8 && !/[./:]/.test(value)
  if (!WORDS.test(value) || looksRandom(value)) return /[\p{L}\d]/u.test(value) && !(/\s/.test(value) && !quoted)
  // Words alone may as well be a variable, a type, a label or prose.
  if (SHOUTED.test(value) && value.includes('_')) return false
  if (sign === '=' && (SHOUTED.test(name) || name.startsWith('-'))) return true
  if (/pass|pwd|secret|token/i.test(value)) return false
  if (quoted) return !value.includes(' ') || /^[a-z ]+$/.test(value)
  return name.startsWith('-') ? value.length >= 12 : endsLine && value.length >= 6 && /^(?::\s+|=|>)$/.test(sign)
}
