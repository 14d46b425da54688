import type { Fate } from '../../details/fate/fate.js'
import type { OutcomeName } from '../outcome.js'
import type { SeriesStyle } from '../render/series.js'

/** A place in `ProbeTable.texts`. */
export type TextPlace = number

/** All that the page's script is given. */
export interface ProbeTable {
  texts: string[]
  /** The windows of a run, or the arms of a comparison. `id` stands in the address. */
  views: readonly { id: string; name: string }[]
  columns: Column[]
  probes: ShownProbe[]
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
  series?: SeriesStyle
  /** What `explain` is told. A baseline's column has none. `dir` is relative to the page's folder. */
  source?: { dir: string; strategy: string; window: string }
}

/** What a comparison made of a probe. The values are those that the verdict counted. */
export type ProbeMove = { is: 'lost' | 'gained'; before: number; after: number } | { is: 'unchanged' | 'not-judged' }

export interface QuotedItem {
  id: string
  turn: number
  text: TextPlace
}

export interface ShownProbe {
  session: string
  id: string
  kind: string
  /** The question, the statement or the needed value. */
  title: TextPlace
  /** For a probe with no question: what the strategies were told. */
  query?: TextPlace
  isStatement?: true
  answers: string[]
  stale?: string[]
  turn: number
  age?: number
  evidence: QuotedItem[]
  /** Where the agent went on to use a needed value. */
  use?: QuotedItem
  /** For each column, one for each repeat. */
  results: Result[][]
  /** In a comparison, for each view. */
  changes?: ProbeMove[]
}

export interface Result {
  outcome: OutcomeName
  /** Where a reader's outcome hides it. */
  fate?: Fate
  cause?: string
  /** The reader's. */
  score?: number
  detail?: TextPlace
  /** The context's words that come closest. */
  passage?: TextPlace
  reply?: TextPlace
  /** The one that is blamed, or else the one in the context. Null where it did not fit in the file. */
  summary?: TextPlace | null
  /** The number of the summary that left it out. */
  blamed?: number
  tokens?: number
}

/** Whether the columns of one probe, each with its repeats, differ in what the grid shows of them. */
export function differ(columns: readonly (readonly Pick<Result, 'outcome' | 'score'>[])[]): boolean {
  const shown = columns.map((repeats) =>
    repeats
      .filter(({ outcome }) => !['unscored', 'error', 'not-applicable'].includes(outcome))
      .map(({ outcome, score }) => `${outcome} ${score}`)
      .sort()
      .join(),
  )
  return new Set(shown.filter(Boolean)).size > 1
}

/** JSON that cannot end the script element that holds it. */
export function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c')
}
