import { memoize } from '../support/collections.js'
import type { CountTokens } from './tokenizer.js'

// In both encodings no token runs from a line break into a character that is neither white space nor a slash.
const CLEAN_BREAK = /(?<=\n)(?=[^\s/])/
const CLEAN_START = /^[^\s/]/

/** Whether the count of the two texts joined is sure to be the sum of their counts. */
export function countsAddUp(first: string, second: string): boolean {
  return first.endsWith('\n') && CLEAN_START.test(second)
}

/**
 * Gives the same counts, but tokenises each line once however many texts it turns up in: a message, its turn's `qa`,
 * a request to the summarizer. Make one for each session, so that its memory goes with the session.
 */
export function rememberCounts(count: CountTokens): CountTokens {
  const countLine = memoize(count)
  return memoize((text: string) => {
    let total = 0
    for (const line of text.split(CLEAN_BREAK)) total += countLine(line)
    return total
  })
}
