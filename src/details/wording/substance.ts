import { contentWords } from '../../text/words.js'
import { anyOf } from './phrases.js'

/** A name, path, link, figure or quotation: what cannot be guessed once it is forgotten. */
export const SPECIFIC = /`[^`]+`|"[^"]{3,}"|\d|\w[/_.]\w|[a-z][A-Z]|\s--\w|「/

/** Trouble with the checks, which the next few edits end. */
export const HOUSEKEEPING = anyOf(
  'lint\\w*|compil(?:e|er|ation) errors?|type errors?|unused (?:import|variable)s?|merge (?:conflict|issue)s?|formatting',
  '(?:tests?|checks?|CI|build) (?:\\w+ ){0,2}fail\\w*|failing tests?|(?:the|this) test (?:is|was|\\w+s)',
)

/** Opens on something that an earlier sentence named. */
export const LEANS_BACK =
  /^(?:(?:this|that|these|those)(?:['’]s| is| was| are| \w+s| will| would| should)|it|they|both|same|but|so|which|or)\b/i

export function wordCount(text: string): number {
  return contentWords(text).length
}
