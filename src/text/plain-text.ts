// Control characters but for tab and line feed, and the marks that reorder text.
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu
/** What GitHub Actions and Azure Pipelines obey in a job's output. */
const CI_COMMAND = /:(?=:)(?<=^\s*:)|#(?=#(?:vso)?\[)/g

/** Shows control characters instead of letting recorded text drive the terminal. */
export function plainText(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, unicodeEscape)
}

/** For a text with ids, names or quotes in it, which must not pass for further lines. */
export function plainLine(text: string): string {
  return text
    .replaceAll('\n', '\\n')
    .replace(UNSAFE, unicodeEscape)
    .replace(/[\u2028\u2029]/g, unicodeEscape)
}

/** With each run of white space as one space, and none at the ends. */
export function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, ' ')
}

/** All that is printed goes through this. */
export function forTerminal(text: string): string {
  return plainText(text).replace(/[^\n]+/g, (line) => plainLine(line).replace(CI_COMMAND, unicodeEscape))
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

/** At most `length` characters of recorded text: those around the first answer that it holds, or else its start. */
export function excerptAround(text: string, length: number, answers: readonly string[] = []): string {
  if (text.length <= length) return text
  const folded = text.toLowerCase()
  const at = answers.map((answer) => folded.indexOf(answer.toLowerCase())).find((index) => index >= 0) ?? 0
  const start = Math.max(0, Math.min(at - Math.floor(length / 2), text.length - length))
  const end = start + length
  // A cut may fall inside a surrogate pair.
  const whole = text.slice(start, end).replace(/^\p{Cs}|\p{Cs}$/gu, '')
  return `${start > 0 ? '…' : ''}${whole}${end < text.length ? '…' : ''}`
}
