/** A sentence of a summary, with the heading under which it stands. */
export interface SummarySentence {
  text: string
  heading: string
}

const FENCED_CODE = /```[\s\S]*?(?:```|$)/g
/** "## Goal", or "7. Pending Tasks:" at the margin. */
const HEADING = /^(?:#+ .{2,60}|(?:\d+\. )?\**[A-Z][\w ,/&-]{2,50}(?::\**|\**:))\s*$/
const LIST_MARK = /^\s*(?:[-*•]|\d+\.)\s+/
const SENTENCE_END = /(?<=[^.\d][.!?])\s+(?=[A-Z])/

/** The prose of a summary. Quoted code is left out, since summaries shorten it and make up its small names. */
export function summarySentences(summary: string): SummarySentence[] {
  let heading = ''
  return summary
    .replace(FENCED_CODE, '')
    .split('\n')
    .flatMap((line) => {
      if (HEADING.test(line)) {
        heading = line
        return []
      }
      const prose = line.replace(LIST_MARK, '').trim()
      // A quoted message is one claim, however many sentences it has.
      const texts = /^["“]/.test(prose) ? [prose] : prose.split(SENTENCE_END)
      return texts.filter(Boolean).map((text) => ({ text, heading }))
    })
}
