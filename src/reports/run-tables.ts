// The tables of a run that both the terminal and the page show.
import { type GroupFidelity, missesByCause } from '../scoring/breakdown.js'
import { METRIC_NAMES, METRICS, type MetricName } from '../scoring/metrics.js'
import { type ArmSummary, cachedTotalTokens, modelUsage } from '../scoring/summarize-run.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import type { Cause } from '../store/records.js'
import { unique } from '../support/collections.js'
import { count, dollars, share, tokens } from '../text/figures.js'
import { excerptAround } from '../text/plain-text.js'
import { estimate, type Section, type Span, type Table, wordsOf } from './render/document.js'

type Medium = 'terminal' | 'page'
type NameOf = (strategy: string) => string | Span

export interface FigureColumn {
  head: string | Span
  cell(arm: ArmSummary): string | Span
  metric?: MetricName
  /** A sentence on what it means, for the foot of a page's table. */
  legend?: string
}

const RANGE_LEGEND = 'A range runs from the extractive stand-in, which is no model, to a perfect summarizer.'

/** A row for each arm. */
export function figuresTable(
  title: string,
  arms: readonly ArmSummary[],
  nameOf: NameOf,
  columns: readonly FigureColumn[],
): Table {
  const hasRange = arms.some(({ atBest }) => atBest) && columns.some(({ metric }) => metric)
  return {
    head: [title, ...columns.map(({ head }) => head)],
    rows: arms.map((arm) => [nameOf(arm.strategy), ...columns.map(({ cell }) => cell(arm))]),
    footnote: [...columns.flatMap(({ legend }) => legend ?? []), ...(hasRange ? [RANGE_LEGEND] : [])].join(' '),
  }
}

/** An arm's figure with its interval, or on the stand-in, its range with the outer bounds of both ends. */
export function shareOf(arm: ArmSummary, metric: MetricName): Span {
  const [own, best] = [arm[metric], arm.atBest?.[metric]]
  if (!own || !best || share(own.mean) === share(best.mean)) return estimate(own, share)
  const [least, most] = own.mean < best.mean ? [own, best] : [best, own]
  return { ...estimate({ ...least, high: most.high }, share), text: `${share(least.mean)} to ${share(most.mean)}` }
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

const WITH_INTERVAL: readonly MetricName[] = ['fidelity', 'needed', 'lost']

const MEANINGS: Partial<Record<MetricName, string>> = {
  retained: 'the share of questions whose answer stands in the context',
  score: 'how well the reader answered, from 0 to 1',
  unprompted: 'retained, given the session’s own next query in place of the question',
  ceiling: 'retained, had the summarizer been perfect',
  besideStale: 'of the updated values that were retained, those whose earlier value is there too',
  reworded: 'questions that share no word with their evidence',
  evidenceKept: 'kept word for word',
  needed: 'values that the agent went on to use',
  unclear: 'the rule cannot tell kept from lost',
  lost: 'the share of details that the context no longer says, in any words',
}

/** The metrics that have a heading in this medium, and a figure for some arm. `basis` is the title of fidelity. */
export function metricColumns(arms: readonly ArmSummary[], medium: Medium, basis?: string): FigureColumn[] {
  const wasRead = arms.some(({ score }) => score)
  return SHOWN_ORDER.flatMap((metric) => {
    const isFidelity = metric === 'fidelity'
    const title = (isFidelity && basis) || METRICS[metric][medium]
    const sizes = unique(arms.flatMap((arm) => arm[metric]?.probes ?? []))
    // With no reworded question, or no reader, these would only repeat fidelity.
    const redundant =
      (metric === 'sameWords' && !arms.some(({ reworded }) => reworded)) || (metric === 'retained' && !wasRead)
    if (!title || sizes.length === 0 || redundant) return []
    const cell = (arm: ArmSummary): Span => {
      const { text, small } = shareOf(arm, metric)
      // A terminal has no room for an interval beside a range.
      const interval =
        WITH_INTERVAL.includes(metric) && (medium === 'page' || text === share(arm[metric]?.mean)) && small
      const size = sizes.length > 1 && arm[metric] && `(${count(arm[metric].probes)})`
      return { text, small: [interval, size].filter(Boolean).join(' ') }
    }
    const meaning = isFidelity
      ? `fidelity, ${MEANINGS[wasRead ? 'score' : 'retained']}, with its 95% interval`
      : MEANINGS[metric]
    const legend = medium === 'page' && meaning ? `${title}: ${meaning}.` : undefined
    return { metric, head: { text: title, small: sizes.length === 1 ? `n=${count(sizes[0])}` : '(n)' }, cell, legend }
  })
}

interface Total {
  /** By default as a whole number. */
  format?: typeof count
  terminal: string
  page: [title: string, unit: string]
  /** It is shown though it is 0 for every arm. */
  always?: boolean
}

const TOTALS = {
  contextTokens: { terminal: 'context\ntokens', page: ['Context', 'mean tokens'], always: true },
  totalTokens: { format: tokens, terminal: 'total\ntokens', page: ['Total', 'tokens'], always: true },
  cachedTokens: { format: tokens, terminal: 'with\ncaching', page: ['Total', 'with caching'], always: true },
  summarizations: { terminal: 'summari-\nzations', page: ['Summaries', 'written'], always: true },
  costUsd: { format: dollars, terminal: 'cost', page: ['Cost', 'no caching'] },
  cachedCostUsd: { format: dollars, terminal: 'cost with\ncaching', page: ['Cost', 'with caching'] },
  refused: { terminal: 'refused', page: ['Refused', 'probes'] },
  invalidOutputs: { terminal: 'invalid\noutputs', page: ['Invalid', 'outputs'] },
  errors: { terminal: 'errors', page: ['Errors', 'unscored'] },
} satisfies Record<string, Total>

export type TotalName = keyof typeof TOTALS

/** The counts and costs that follow the metrics. */
export function totalColumns(arms: readonly ArmSummary[], medium: Medium, only?: readonly TotalName[]): FigureColumn[] {
  return (only ?? (Object.keys(TOTALS) as TotalName[])).flatMap((name) => {
    const { format = count, terminal, page, always }: Total = TOTALS[name]
    const of = (arm: ArmSummary): number | undefined => (name === 'cachedTokens' ? cachedTotalTokens(arm) : arm[name])
    if (!arms.some((arm) => (always ? of(arm) !== undefined : of(arm)))) return []
    return { head: medium === 'page' ? { text: page[0], small: page[1] } : terminal, cell: (arm) => format(of(arm)) }
  })
}

/** Fidelity in each group, or in the `most` largest. An arm with fewer probes than `n` says how many it has. */
export function breakdownTable(
  title: string,
  arms: readonly { strategy: string }[],
  groups: readonly GroupFidelity[],
  nameOf: NameOf,
  most = Infinity,
): Table {
  const largest = groups.toSorted((a, b) => b.rows - a.rows).slice(0, most)
  const rows = groups
    .filter((group) => largest.includes(group))
    .map(({ group, measures }) => {
      const size = Math.max(...measures.map((one) => one?.probes ?? 0))
      const cells = measures.map((one) => ({
        text: share(one?.mean),
        small: one && one.probes < size ? `(${count(one.probes)})` : undefined,
        shade: one?.mean,
      }))
      return [excerptAround(group, 40), count(size), ...cells]
    })
  const footnote = groups.length > most && `breakdown.csv has ${groups.length - most} more, with fewer probes.`
  return { head: [title, 'n', ...arms.map(({ strategy }) => nameOf(strategy))], rows, footnote, layout: 'matrix' }
}

const CAUSE_MEANINGS: Record<Cause, string> = {
  'never-summarized': 'The summarizer was never shown it',
  'dropped-by-summarizer': 'A summary left it out',
  'not-selected': 'It scored under the bar',
  shed: 'It went for the budget, or was masked',
  stale: 'Only an earlier value survived',
  misread: 'It was there, and the reader erred',
  refused: 'The strategy could not fit the budget',
  unknown: 'It cannot be told',
  paraphrased: 'It is still there, in other words',
  unclear: 'It may be there, in other words',
}

type NamedRows = readonly { strategy: string; rows: readonly ProbeRow[] }[]

export function causesTable(title: string, arms: NamedRows, nameOf: NameOf): Table {
  const causes = missesByCause(arms)
  const most = Math.max(...causes.flatMap(({ misses }) => misses))
  const heads = arms.map(({ strategy, rows }): Span => {
    const name = nameOf(strategy)
    const scored = rows.filter(({ value }) => value !== undefined)
    return { ...(typeof name === 'object' && name), text: wordsOf(name), gloss: `n=${count(scored.length)}` }
  })
  const rows = causes.map(({ cause, misses }) => [
    { text: cause, gloss: CAUSE_MEANINGS[cause] },
    ...misses.map((amount) => ({ text: amount > 0 ? count(amount) : '·', bar: amount / most })),
  ])
  return { head: [title, ...heads], rows, layout: 'matrix' }
}

export function causesSection(arms: NamedRows, nameOf: NameOf): Section {
  const hasStatements = arms.some(({ rows }) => rows.some(({ group }) => group === 'statement'))
  const aside = hasStatements ? ' Statements have a fate and no score, and are not counted.' : ''
  return {
    section: 'Why probes were missed',
    caption: `Misses by cause, out of n scored results. Fix a column’s longest bar first.${aside}`,
    body: [causesTable('Cause', arms, nameOf)],
  }
}

export function usageTable(run: Run): Table {
  const rows = modelUsage(run).map(({ role, model, used, paid }) => {
    const { input, cacheRead, cacheWrite, output } = used.usage
    const sizes = [input + cacheRead + cacheWrite, output].map(tokens)
    return [role, model, count(used.calls), ...sizes, dollars(used.usd), count(paid.calls), dollars(paid.usd)]
  })
  const head = ['Price of this run', 'model', 'calls', 'in', 'out', 'cost', 'calls sent', 'paid']
  return { head, rows, textColumns: 2 }
}
