/** A place in `ProbeTable.texts`. */
export type Text = number

/** All that the page's script is given. */
export interface ProbeTable {
  texts: string[]
  columns: { name: string; view: number; dir?: string }[]
  probes: Entry[]
  /** What did not fit in the file, in words. */
  leftOut?: string
}

export interface Entry {
  session: string
  id: string
  kind: string
  /** The question or the statement. For a probe with neither, what the strategies were told. */
  question: Text
  isStatement?: true
  answers: string[]
  stale?: string[]
  turn: number
  age?: number
  evidence: { id: string; turn: number; text: Text }[]
  /** For each column, one for each repeat. */
  results: Result[][]
  /** The views in which its columns disagree. */
  disputed: number[]
}

export interface Result {
  /** Absent where it is unscored. */
  value?: number
  /** "kept", a cause, and the like. */
  word: Text
  detail?: Text
  fate?: string
  /** The context's words that come closest. */
  passage?: Text
  reply?: Text
  /** Null where there is one that did not fit in the file. */
  summary?: Text | null
  tokens?: number
}
