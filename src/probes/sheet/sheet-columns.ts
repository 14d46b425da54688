const SYNONYMS = {
  session: ['session', 'sessionid', 'conversation', 'conversationid', 'transcript'],
  id: ['id', 'probe', 'probeid', 'questionid'],
  kind: ['kind', 'type', 'category'],
  question: ['question', 'query', 'prompt', 'q'],
  statement: ['statement'],
  answers: ['answer', 'expected', 'expectedanswer', 'acceptedanswer', 'correctanswer', 'goldanswer', 'gold', 'a'],
  evidence: ['evidence', 'evidenceid'],
  after: ['after', 'askafter', 'askedafter', 'aftermessage'],
  cues: ['cue', 'keyword'],
  stale: ['stale', 'staleanswer', 'stalevalue', 'oldanswer', 'oldvalue'],
}

export type Column = keyof typeof SYNONYMS

/** The column that a heading means, whatever its case, spacing or plural. */
export function columnOf(heading: string): Column | undefined {
  const name = heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
  const columns = Object.keys(SYNONYMS) as Column[]
  return columns.find((column) => SYNONYMS[column].some((synonym) => name === synonym || name === `${synonym}s`))
}
