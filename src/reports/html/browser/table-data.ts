import type { Fate } from '../../../details/fate/fate.js'
import type { Look } from '../looks.js'

/** A place in `ProbeTable.texts`. */
export type Text = number

/** All that the page's script is given. */
export interface ProbeTable {
  texts: string[]
  /** Each view's name in an address. */
  views: string[]
  columns: Column[]
  probes: Entry[]
  /** The words that start bothways on the machine that wrote the page. */
  program: string[]
  /** Its columns are the two sides of a comparison. */
  isComparison?: boolean
  /** What did not fit in the file, in words. */
  leftOut?: string
}

export interface Column {
  name: string
  view: number
  look?: Look
  /** What `explain` is told. A baseline's column has none. `dir` is relative to the page's folder. */
  source?: { dir: string; strategy: string; window: string }
}

/** What a comparison made of a probe. The values are those that the verdict counted. */
export type Change = { is: 'lost' | 'gained'; before: number; after: number } | { is: 'unchanged' | 'not-judged' }

export interface Quote {
  id: string
  turn: number
  text: Text
}

export interface Entry {
  session: string
  id: string
  kind: string
  /** The question, the statement or the needed value. */
  title: Text
  /** For a probe with no question: what the strategies were told. */
  query?: Text
  isStatement?: true
  answers: string[]
  stale?: string[]
  turn: number
  age?: number
  evidence: Quote[]
  /** Where the agent went on to use a needed value. */
  use?: Quote
  /** For each column, one for each repeat. */
  results: Result[][]
  /** In a comparison, for each view. */
  changes?: Change[]
}

export interface Result {
  /** Absent where it is unscored. */
  value?: number
  fate?: Fate
  /** "retained", a cause, and the like. Absent where the fate says it all. */
  word?: Text
  detail?: Text
  unprompted?: boolean
  /** The context's words that come closest. */
  passage?: Text
  reply?: Text
  /** The one that is blamed, or else the one in the context. Null where it did not fit in the file. */
  summary?: Text | null
  /** The number of the summary that left it out. */
  blamed?: number
  tokens?: number
}
