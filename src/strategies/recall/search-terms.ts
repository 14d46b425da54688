import { memoize } from '../../support/collections.js'
import { contentWords, identifierParts } from '../../text/words.js'

const TOKEN = /\w[\w./-]{2,200}\w/g
const NAME_LIKE = /[a-zA-Z][_./][a-zA-Z]|[a-z][A-Z]|[a-zA-Z]-?\d\d/
const RUN = /[^ \t\n]+/g
const MOST_RUNS_KEPT = 100_000

export interface SearchTerms {
  /** Content words, and then the parts of identifiers. */
  terms: string[]
  /** Paths and identifiers, as they are spelled. */
  names: string[]
}

// No term or name spans a space, and most runs between spaces have been seen before.
const readRun = memoize(
  (run: string) => ({
    words: contentWords(run),
    parts: identifierParts(run),
    names: run.match(TOKEN)?.filter((token) => NAME_LIKE.test(token)) ?? [],
  }),
  MOST_RUNS_KEPT,
)

export function searchTermsOf(text: string): SearchTerms {
  const found: SearchTerms = { terms: [], names: [] }
  const allParts: string[] = []
  for (const run of text.match(RUN) ?? []) {
    const { words, parts, names } = readRun(run)
    for (const word of words) found.terms.push(word)
    for (const part of parts) allParts.push(part)
    for (const name of names) found.names.push(name)
  }
  for (const part of allParts) found.terms.push(part)
  return found
}
