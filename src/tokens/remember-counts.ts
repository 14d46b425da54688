import { memoize } from '../support/collections.js'
import type { CountTokens } from './tokenizer.js'

/** In both encodings no token runs from a line break into a character that is neither white space nor a slash. */
function startsCleanly(text: string, at: number): boolean {
  const code = text.charCodeAt(at)
  return code < 0x80 ? code > 0x20 && code !== 0x2f : /\S/.test(text.charAt(at))
}

/** Whether the count of the two texts joined is sure to be the sum of their counts. */
export function countsAddUp(first: string, second: string): boolean {
  return first.charCodeAt(first.length - 1) === 0x0a && startsCleanly(second, 0)
}

/**
 * Gives the same counts, but tokenises each line once however many texts it turns up in: a message, its turn's `qa`,
 * a request to the summarizer. Make one for each session, so that its memory goes with the session.
 */
export function rememberCounts(count: CountTokens): CountTokens {
  const remembering = memoize((text: string): number => {
    let total = 0
    let start = 0
    for (let end = text.indexOf('\n') + 1; end > 0; end = text.indexOf('\n', end) + 1) {
      if (!startsCleanly(text, end)) continue
      total += remembering(text.slice(start, end))
      start = end
    }
    return start === 0 ? count(text) : total + remembering(text.slice(start))
  })
  return remembering
}
