export interface Span {
  start: number
  end: number
}

/** A secret, by where it stands in a text. */
export interface Secret extends Span {
  rule: string
  /** What must not stand anywhere else either: the token, an address's password, each line of a key. */
  values: string[]
}

/** The secret that a match ends with. */
export function endingIn(match: RegExpExecArray, value: string, rule: string): Secret {
  const end = match.index + match[0].length
  return { rule, start: end - value.length, end, values: [value] }
}
