import { contentWords } from './content-words.js'

const WORD = /\w{4,}/g
const JOINT = /_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/
const COMPOUND = /_|[a-zA-Z\d][A-Z][a-z]|[a-z][A-Z]/

/** Content words, and the parts of identifiers, so that "retry limit" finds `retryLimit` and `RETRY_LIMIT`. */
export function searchTerms(text: string): string[] {
  const parts = (text.match(WORD) ?? []).filter((word) => COMPOUND.test(word)).flatMap((word) => word.split(JOINT))
  return contentWords(parts.length > 0 ? `${text} ${parts.join(' ')}` : text)
}
