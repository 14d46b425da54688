/**
 * As `matchAll`, which copies its pattern on every call: for a long pattern and a short text, that is most of the work.
 * The pattern must be global, and never match an empty text.
 */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match)
  return matches
}
