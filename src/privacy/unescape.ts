/** A terminal's colour code, as it is or as JSON, a shell or `cat -v` spells it. Some logs have lost its first character. */
const COLOUR = /(?:\p{Cc}|\\{1,8}(?:u001[bB]|x1[bB]|0?33|e)|\^\[)\[[\d;]{0,40}[mK]|\[\d[\d;]{0,40}m/u
/** JSON within JSON doubles the backslashes each time. */
const BACKSLASHED = /\\{1,8}(?:[nrtbfv0"'/]|u00[\da-fA-F]{2}|x[\da-fA-F]{2})/
const ESCAPE = new RegExp(`(${COLOUR.source})|${BACKSLASHED.source}|&quot;|&amp;`, 'gu')
const MEANINGS: Record<string, string> = { n: '\n', r: '\r', '"': '"', "'": "'", '/': '/', '&quot;': '"', '&amp;': '&' }

export interface Unescaped {
  text: string
  hasColour: boolean
  /** Where a character of `text` starts in the original. */
  startOf(index: number): number
  /** Where the character before `index` ends in the original. A colour code after it is no part of it. */
  endOf(index: number): number
}

/** A text as it would be displayed, so that no rule has to know of escapes. `colour` takes the place of colour codes. */
export function unescaped(original: string, colour: string): Unescaped {
  /** From each of these positions on, the original is so much further ahead. */
  const positions = [0]
  const leads = [0]
  const ends = new Map<number, number>()
  let lead = 0
  let hasColour = false
  const text = original.replace(ESCAPE, (sequence: string, isColour: string | undefined, at: number) => {
    const meaning = isColour ? colour : meaningOf(sequence.replaceAll('\\', ''))
    hasColour ||= Boolean(isColour)
    positions.push(at - lead + meaning.length)
    if (meaning) ends.set(at - lead + meaning.length, at + sequence.length)
    lead += sequence.length - meaning.length
    leads.push(lead)
    return meaning
  })
  const startOf = (index: number): number => index + (leads[lastAtOrBefore(positions, index)] ?? 0)
  return { text, hasColour, startOf, endOf: (index) => ends.get(index) ?? startOf(index - 1) + 1 }
}

function meaningOf(name: string): string {
  return MEANINGS[name] ?? (name.length > 1 ? String.fromCharCode(Number.parseInt(name.slice(1), 16)) : '\t')
}

function lastAtOrBefore(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length - 1]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if ((sorted[middle] ?? 0) <= value) low = middle
    else high = middle - 1
  }
  return low
}
