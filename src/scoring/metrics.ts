import type { Fate } from '../details/fate/fate.js'
import type { Measure } from '../stats/clustered-mean.js'
import type { ProbeRow } from '../store/load-run.js'
import type { KeysOf } from '../support/collections.js'

/** A share of probes. Each gets two columns in summary.csv and sessions.csv: its name in snake case, and its count. */
export interface Metric {
  /** The probes that it is pooled over. */
  over(row: ProbeRow): boolean
  /** One probe's value, from 0 to 1. Nothing where the metric does not apply. */
  of(row: ProbeRow): number | boolean | undefined
  /** It applies to a strategy only where some row of it is like this. */
  onlyWith?(row: ProbeRow): boolean
  /** The field of a row that it adds to probes.csv. Several metrics may share one. */
  field?: KeysOf<ProbeRow, string | number | boolean | undefined>
  /** Whether breakdown.csv has it too. */
  brokenDown?: boolean
  /** Its heading in the terminal's summary and in the page's. With none it is not shown there. */
  terminal?: string
  page?: string
  /** The terminal shows it without --verbose. */
  brief?: boolean
}

export function isQuestion(row: ProbeRow): boolean {
  return row.group === 'question'
}

const value: Metric['of'] = (row) => row.value

/** The share with this fate, among the probes of any group that have one. */
function fateShare(fate: Fate): Metric {
  return {
    over: (row) => row.fate !== undefined,
    of: (row) => row.fate && row.fate === fate,
    field: 'fate',
    brokenDown: true,
  }
}

const TABLE = {
  fidelity: { over: isQuestion, of: value, brokenDown: true, terminal: 'fidelity', brief: true, page: 'Fidelity' },
  retained: {
    over: isQuestion,
    of: (row) => row.retained,
    field: 'retained',
    brokenDown: true,
    terminal: 'retained',
    brief: true,
    page: 'Retained',
  },
  score: { over: isQuestion, of: (row) => row.score, field: 'score' },
  /** Fidelity on questions that share a content word with their evidence. */
  sameWords: { over: (row) => isQuestion(row) && row.info.reworded === false, of: value, page: 'Same words' },
  /** Fidelity on those that share none. */
  reworded: {
    over: (row) => isQuestion(row) && row.info.reworded === true,
    of: value,
    terminal: 'reworded',
    page: 'Reworded',
  },
  evidenceKept: {
    over: isQuestion,
    of: (row) => row.evidenceKept,
    field: 'evidenceKept',
    brokenDown: true,
    terminal: 'evidence',
    page: 'Evidence',
  },
  needed: { over: (row) => row.group === 'needed', of: value, terminal: 'needed', brief: true, page: 'Needed' },
  abstention: { over: (row) => row.group === 'abstention', of: value, terminal: 'abstained', page: 'Abstained' },
  /** `retained`, for a strategy that cannot search with the question. */
  unprompted: {
    over: isQuestion,
    of: (row) => row.unprompted,
    field: 'unprompted',
    terminal: 'unprompted',
    brief: true,
    page: 'Unprompted',
  },
  kept: { ...fateShare('kept'), page: 'Kept' },
  unclear: { ...fateShare('unclear'), page: 'Unclear' },
  lost: { ...fateShare('lost'), terminal: 'lost', brief: true, page: 'Lost' },
  /** `retained` with a perfect summarizer. Before a strategy's first summary it is `retained` itself. */
  ceiling: {
    over: isQuestion,
    of: (row) => row.ceiling ?? row.retained,
    onlyWith: (row) => row.ceiling !== undefined,
    terminal: 'ceiling',
    page: 'Ceiling',
  },
  /** Of the retained values that replaced another, those whose stale value is in the context too. */
  besideStale: {
    over: isQuestion,
    of: (row) => row.besideStale,
    field: 'besideStale',
    terminal: 'beside\nstale',
    brief: true,
    page: 'Beside stale',
  },
} satisfies Record<string, Metric>

export type MetricName = keyof typeof TABLE

/** Each metric that applies to some probe. */
export type Shares = { [Name in keyof typeof TABLE]?: Measure }

/** What the CSVs, the terminal and the page show. A new metric goes last, and so do its columns in every CSV. */
export const METRICS: Record<MetricName, Metric> = TABLE

export const METRIC_NAMES = Object.keys(METRICS) as MetricName[]
