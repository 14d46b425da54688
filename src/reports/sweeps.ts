import { cachedTotalTokens } from '../scoring/summarize-run.js'
import { measuredIn, type Ranking, type Sweep, type SweepMetric, type SweepPoint, sweepsOf } from '../scoring/sweeps.js'
import { valueNames } from '../settings/sweep.js'
import type { Arm } from '../store/arm.js'
import type { Run } from '../store/load-run.js'
import { groupBy } from '../support/collections.js'
import { capitalised, count, dollars, plural, tokens } from '../text/figures.js'
import { excerptAround, plainLine } from '../text/plain-text.js'
import { WHY_NO_WINNER } from './bench-verdict.js'
import type { Document, Section, Table } from './render/document.js'
import { type FigureColumn, shareOf, totalColumns } from './run-tables.js'

const MOST_NAMED = 4
const [all, any] = [new Intl.ListFormat('en-GB'), new Intl.ListFormat('en-GB', { type: 'disjunction' })]

const METRIC_WORDS: Record<SweepMetric, string> = {
  fidelity: 'fidelity',
  lost: 'details lost',
  needed: 'needed values',
}

/** For the terminal: what each sweep keeps and pays against its values, and what follows from that. */
export function sweepBlocks(run: Run): Document {
  return sweepsOf(run).flatMap((sweep) => [
    `Sweep of ${sweepTitle(sweep)}, with 95% intervals:`,
    sweepTable(sweep, [...keptColumns(sweep, String), ...totalColumns(sweep.points, 'terminal')]),
    { lines: sweepFindings(sweep) },
  ])
}

/** The same for the page, where one table would be too wide. */
export function sweepSection(sweep: Sweep, basis: string): Section {
  const kept = keptColumns(sweep, (metric) => (metric === 'fidelity' ? basis : capitalised(metric)))
  return {
    section: `Sweep of ${excerptAround(sweepTitle(sweep), 160)}`,
    caption: `${sweepFindings(sweep).join(' ')} Brackets hold 95% intervals.`,
    body: [kept.length > 0 && sweepTable(sweep, kept), sweepTable(sweep, totalColumns(sweep.points, 'page'))],
  }
}

/** One sweep's table already has every one of these arms. */
export function isOneSweep(run: Run, arms: readonly Arm[]): boolean {
  return sweepsOf(run).some(({ window, points }) => window === arms[0]?.window && points.length === arms.length)
}

function sweepTable({ parameters, points }: Sweep, columns: readonly FigureColumn[]): Table {
  return {
    head: [...parameters.map(plainLine), ...columns.map(({ head }) => head)],
    rows: points.map((point) => [
      ...Object.values(point.values).map(String),
      ...columns.map(({ cell }) => cell(point)),
    ]),
    textColumns: parameters.length,
  }
}

function keptColumns(sweep: Sweep, titleOf: (metric: SweepMetric) => string): FigureColumn[] {
  return measuredIn(sweep).map((metric) => ({
    head: {
      text: titleOf(metric),
      small: `n=${count(Math.max(...sweep.points.map((point) => point[metric]?.probes ?? 0)))}`,
    },
    cell: (point) => {
      const measure = point[metric]
      return { ...shareOf(point, metric), range: measure && { measure, scale: [0, 1], rules: [0, 1] } }
    },
  }))
}

function sweepTitle({ label, parameters, window }: Sweep): string {
  return `${label} by ${all.format(parameters)}, at window ${count(window)}`
}

/** What can be told apart and what cannot, what is cheapest, and what limits both. */
function sweepFindings(sweep: Sweep): string[] {
  const alike = alikePoints(sweep)
  if (alike[0]?.length === sweep.points.length) {
    return [
      'Every value gave the same figures, so none made a difference here. The sessions may be too short for this window: lower --window, or give longer ones.',
    ]
  }
  const standsIn = sweep.points.some(({ atBest }) => atBest)
  const overran = sweep.points.filter(({ refused }) => refused > 0)
  const findings = [
    ...whatIsKept(sweep),
    // A model's summaries are of another size, and so are needed at other times.
    !standsIn && whatIsPaid(sweep),
    ...alike.slice(0, MOST_NAMED).map((points) => `${named(points)} gave the same figures.`),
    overran.length > 0 &&
      `With ${named(overran)}, the context did not fit the window at some probes, which count as misses.`,
    standsIn &&
      'The extractive summarizer stood in for a model, whose summaries would keep other things. Add --summarizer SPEC before you choose a value.',
  ]
  return findings.filter((one) => typeof one === 'string')
}

function whatIsKept({ rankings }: Sweep): string[] {
  if (rankings.length === 0) return ['No probe could be scored at two values, so what they keep is not known.']
  if (rankings.every(({ best, metric }) => best[metric]?.low === undefined))
    return ['One session cannot tell the values apart on what they keep.']
  const isLevel = ({ behind, withheld }: Ranking): boolean => behind.length + withheld.length === 0
  const level = rankings.filter(isLevel).map(({ metric }) => METRIC_WORDS[metric])
  return [
    ...rankings.filter((ranking) => !isLevel(ranking)).map(describeLead),
    ...(level.length > 0 ? [`On ${all.format(level)}, no value can be told from the best.`] : []),
  ]
}

function describeLead({ metric, best, behind, level, withheld }: Ranking): string {
  const [why] = withheld.map((one) => WHY_NO_WINNER[one.why])
  const clauses = [
    behind.length > 0 && `is clearly better than ${named(behind)}`,
    level.length > 0 && `cannot be told from ${named(level, any)}`,
    why && `is ahead of ${named(withheld.map(({ point }) => point))}, which names no winner: ${why}`,
  ]
  return `On ${METRIC_WORDS[metric]}, ${named([best])} ${clauses.filter(Boolean).join(', and ')}.`
}

function whatIsPaid({ points }: Sweep): string | undefined {
  // A total over fewer sessions is no saving.
  if (points.some(({ errors, sessions }) => errors > 0 || sessions !== points[0]?.sessions)) return undefined
  const isPriced = points.every(({ cachedCostUsd }) => cachedCostUsd)
  const costOf = (point: SweepPoint): number => (isPriced ? point.cachedCostUsd : cachedTotalTokens(point)) ?? 0
  const byCost = points.toSorted((a, b) => costOf(a) - costOf(b))
  const [least, most] = [byCost[0], byCost.at(-1)]
  if (!least || !most || costOf(least) === 0 || costOf(least) === costOf(most)) return undefined
  const [low, high] = [least, most].map((one) => (isPriced ? dollars : tokens)(costOf(one)))
  return `With caching, ${named([least])} costs least (${low}${isPriced ? '' : ' tokens'}) and ${named([most])} most (${high}).`
}

/** Groups of values that were sent as many tokens, summarised as often and kept as much. */
function alikePoints({ points }: Sweep): SweepPoint[][] {
  const complete = points.filter(({ totalTokens, errors }) => totalTokens !== undefined && errors === 0)
  const figuresOf = ({ strategy: _label, values: _values, ...figures }: SweepPoint): string => JSON.stringify(figures)
  return [...groupBy(complete, figuresOf).values()].filter(({ length }) => length > 1)
}

function named(points: readonly SweepPoint[], list = all): string {
  if (points.length > MOST_NAMED) return plural(points.length, 'value')
  return list.format(points.map(({ values }) => valueNames(values).join(':')))
}
