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
