import { METRIC_NAMES, METRICS, type MetricName } from '../../scoring/metrics.js'
import { type ArmSummary, cachedTotalTokens } from '../../scoring/summarize-run.js'
import { unique } from '../../support/collections.js'
import { count, dollars, tokens } from '../../text/figures.js'

export interface ShownMetric {
  name: MetricName
  title: string
  /** The numbers of probes behind it. Where the arms have the same, the heading gives it. */
  sizes: number[]
}

/** `unprompted` and `ceiling` are read against `retained`. */
const SHOWN_ORDER = unique<MetricName>([
  'fidelity',
  'retained',
  'unprompted',
  'ceiling',
  'besideStale',
  ...METRIC_NAMES,
])

/** The metrics that have a heading in this place, and a figure for some arm. */
export function shownMetrics(arms: readonly ArmSummary[], place: 'terminal' | 'page'): ShownMetric[] {
  return SHOWN_ORDER.flatMap((name) => {
    const title = METRICS[name][place]
    const sizes = unique(arms.flatMap((arm) => arm[name]?.probes ?? []))
    // With no reworded question, or no reader, these would only repeat fidelity.
    const redundant =
      (name === 'sameWords' && !arms.some(({ reworded }) => reworded)) ||
      (name === 'retained' && !arms.some(({ score }) => score))
    return title && sizes.length > 0 && !redundant ? { name, title, sizes } : []
  })
}

type Brief = 'price' | 'size'

export interface Total {
  of(arm: ArmSummary): number | undefined
  format: typeof count
  terminal: string
  page: [title: string, unit: string]
  /** Where the page's first table has it: among the prices of a window, or beside the real compactions. */
  brief?: Brief
}

const SIZES: readonly Total[] = [
  {
    of: (arm) => arm.contextTokens,
    format: count,
    terminal: 'context\ntokens',
    page: ['Context', 'mean tokens'],
    brief: 'size',
  },
  {
    of: (arm) => arm.totalTokens,
    format: tokens,
    terminal: 'total\ntokens',
    page: ['Total', 'tokens'],
    brief: 'price',
  },
  { of: cachedTotalTokens, format: tokens, terminal: 'with\ncaching', page: ['Total', 'with caching'], brief: 'price' },
  {
    of: (arm) => arm.summarizations,
    format: count,
    terminal: 'summari-\nzations',
    page: ['Summaries', 'written'],
    brief: 'price',
  },
]

const UNLESS_ZERO: readonly Total[] = [
  { of: (arm) => arm.costUsd, format: dollars, terminal: 'cost', page: ['Cost', 'no caching'] },
  {
    of: (arm) => arm.cachedCostUsd,
    format: dollars,
    terminal: 'cost with\ncaching',
    page: ['Cost', 'with caching'],
    brief: 'price',
  },
  { of: (arm) => arm.refused, format: count, terminal: 'refused', page: ['Refused', 'probes'] },
  {
    of: (arm) => arm.invalidOutputs,
    format: count,
    terminal: 'invalid\noutputs',
    page: ['Invalid', 'outputs'],
    brief: 'price',
  },
  { of: (arm) => arm.errors, format: count, terminal: 'errors', page: ['Errors', 'unscored'] },
]

/** The counts and costs that follow the metrics. */
export function shownTotals(arms: readonly ArmSummary[], brief?: Brief): Total[] {
  return [
    ...SIZES.filter(({ of }) => arms.some((arm) => of(arm) !== undefined)),
    ...UNLESS_ZERO.filter(({ of }) => arms.some(of)),
  ].filter((total) => !brief || total.brief === brief)
}
