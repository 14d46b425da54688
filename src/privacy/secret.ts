export interface Span {
  start: number
  end: number
}

/** A secret, by where it stands in a text. */
export interface Secret extends Span {
  /** It is a whole address, of which `values` are the login. */
  isAddress?: boolean
  /** What must not stand anywhere else either: the token, an address's password, each line of a key. */
  values: string[]
}

/** The secret that a match ends with. */
export function endingIn(match: RegExpExecArray, value: string): Secret {
  const end = match.index + match[0].length
  return { start: end - value.length, end, values: [value] }
}

/** `$NAME`, `${name}`, `$(command)`, `{name}`, `%NAME%`, `%s`, `<name>` and `[REDACTED]`. */
const VARIABLE =
  /^\$[A-Za-z_]+$|^\$[A-Z_]{2}|^\$\d$|\$[({]|\{\{|^[#%]?\{[\w.]|^%\w+%$|^%[sv(]|^<.*>$|^<[a-z_-]+$|^\[.*\]$/
const BLANKED = /redacted|\*{3}|\.{3}|…|•|^(.)\1*$/i
const INVITATION = /^(?:your|insert|enter|replace|placeholder|dummy|fake|example|sample)(?:[\W_]|[a-z]*$)|[_-]here$/i
const STOCK_WORDS = new Set(
  `password passwd pass pwd mypassword secret token key apikey user username myusername root admin localhost test
  changeme none null nil undefined true false yes no empty required optional string str text number boolean hidden`.split(
    /\s+/,
  ),
)

/** Whether a value only stands in for a secret. */
export function isPlaceholder(value: string): boolean {
  return STOCK_WORDS.has(value.toLowerCase()) || [VARIABLE, BLANKED, INVITATION].some((sign) => sign.test(value))
}

/** Whether a token has the right shape, but is the example of a manual. */
export function isDummy(token: string): boolean {
  return /EXAMPLE(?:KEY)?$|[-_]your[-_]|[-_](?:x{16,}|X{16,})$/.test(token)
}

/** Whether a value looks made by a machine: it changes between letters and digits, or in case, more than names do. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false
  const changes = value.match(/[A-Za-z]\d|\d(?=[A-Za-z])|[a-z](?=[A-Z][a-z]?(?![a-z]))/g)?.length ?? 0
  return changes >= 4 && changes >= Math.min(value.length, 80) / 10
}

/** Whether a value can be blanked wherever it stands. A plain word or a short number would vanish from all prose. */
export function isDistinctive(value: string): boolean {
  if (/^[a-z ]+$/.test(value)) return value.length >= 12
  return value.length >= (/^(?:[\d.]+|[A-Za-z_-]+)$/.test(value) ? 8 : 6)
}
