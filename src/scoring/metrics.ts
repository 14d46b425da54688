import type { Fate } from '../details/fate/fate.js'
import type { Measure } from '../stats/clustered-mean.js'
import type { ProbeRow } from '../store/load-run.js'

/** A share of probes. */
export interface Metric {
  /** The probes that it is pooled over. */
  over(row: ProbeRow): boolean
  /** One probe's value, from 0 to 1. Nothing where the metric does not apply. */
  of(row: ProbeRow): number | boolean | undefined
  /** It applies to a strategy only where some row of it is like this. */
  onlyWith?(row: ProbeRow): boolean
  /** Its heading in the terminal's summary and in the page's. With none it is not shown there. */
  terminal?: string
  page?: string
  /** The terminal always shows it. */
  brief?: boolean
}

export function isQuestion(row: ProbeRow): boolean {
  return row.group === 'question'
}

export function isMined({ info }: ProbeRow): boolean {
  return info.origin === 'mined'
}

const value: Metric['of'] = (row) => row.value

/** The share with this fate, among the probes of any group that have one. */
function fateShare(fate: Fate): Metric {
  return {
    over: (row) => row.fate !== undefined,
    of: (row) => row.fate && row.fate === fate,
  }
}

const TABLE = {
  fidelity: { over: isQuestion, of: value, terminal: 'fidelity', brief: true, page: 'Fidelity' },
  retained: {
    over: isQuestion,
    of: (row) => row.retained,
    terminal: 'retained',
    brief: true,
    page: 'Retained',
  },
  score: { over: isQuestion, of: (row) => row.score },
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
    terminal: 'evidence',
    page: 'Evidence',
  },
  needed: { over: (row) => row.group === 'needed', of: value, terminal: 'needed', brief: true, page: 'Needed' },
  abstention: { over: (row) => row.group === 'abstention', of: value, terminal: 'abstained', page: 'Abstained' },
  /** `retained`, for a strategy that cannot search with the question. */
  unprompted: {
    over: isQuestion,
    of: (row) => row.unprompted,
    terminal: 'unprompted',
    page: 'Unprompted',
  },
  kept: { ...fateShare('kept'), page: 'Kept' },
  unclear: { ...fateShare('unclear'), page: 'Unclear' },
  lost: { ...fateShare('lost'), terminal: 'lost', page: 'Lost' },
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
    terminal: 'beside\nstale',
    page: 'Beside stale',
  },
} satisfies Record<string, Metric>

export type MetricName = keyof typeof TABLE

/** Each metric that applies to some probe. */
export type Shares = { [Name in keyof typeof TABLE]?: Measure }

/** The terminal and the page show a new metric at once. The CSVs' columns are listed in reports/run-csvs.ts. */
export const METRICS: Record<MetricName, Metric> = TABLE

export const METRIC_NAMES = Object.keys(METRICS) as MetricName[]
