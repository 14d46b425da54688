import { AGE, DIMENSIONS, type Dimension, fidelityByGroup } from '../scoring/breakdown.js'
import type { ArmRows } from '../scoring/measure.js'
import { isQuestion, type MetricName } from '../scoring/metrics.js'
import { type Pairing, pairingOf, pairings } from '../scoring/pairings.js'
import { type Standings, standingsAt } from '../scoring/standings.js'
import { type ArmSummary, rowsByArm, summarizeRun } from '../scoring/summarize-run.js'
import { sweepsOf } from '../scoring/sweeps.js'
import { labelOf, windowName } from '../store/arm.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import type { Manifest } from '../store/manifest.js'
import { NAMED_STRATEGIES } from '../strategies/named-strategies.js'
import { groupBy, unique } from '../support/collections.js'
import { capitalised, count, plural, signed, UNKNOWN } from '../text/figures.js'
import { excerptAround, plainLine } from '../text/plain-text.js'
import { basisName, notesOf, sizeOf, tooRecentNote, verdictOf, WHY_NO_WINNER } from './bench-verdict.js'
import { probesSection } from './probe-table.js'
import { linkToLosses } from './real-compactions.js'
import { CACHED_TOKENS, CONTEXT_TOKENS, FEW_PROBES, TOTAL_TOKENS } from './render/charts.js'
import { type Document, type DocumentBlock, estimate, type Phrase, type Section, type Span } from './render/document.js'
import { toHtml } from './render/html.js'
import { type StyleOf, seriesStyles } from './render/series.js'
import {
  breakdownTable,
  causesSection,
  type FigureColumn,
  figuresTable,
  metricColumns,
  type TotalName,
  totalColumns,
  usageTable,
} from './run-tables.js'
import { sweepSection } from './sweeps.js'

const LONGEST_DESCRIPTION = 200
const LONGEST_PROMPT = 20_000
const MOST_GROUPS = 30
/** Each takes up to 6 kB of the file. */
const MOST_STRIPS = 400
const SURVIVAL_BANDS = Object.entries({ '0': 0, '1': 1, '2': 2, '3-5': 5, '6-10': 10, '11-25': 25, '26+': Infinity })

/** The strategies at one window, which is what the page shows at a time. */
interface View {
  run: Run
  window?: number
  arms: ArmRows[]
  summaries: ArmSummary[]
  pairs: readonly Pairing[]
  /** What fidelity stands for, as a title. */
  basis: string
  styleOf: StyleOf
  nameOf(strategy: string): Span
}

/** A run as one page that opens from disk. */
export function runHtml(run: Run, pageDir: string): Promise<string> {
  const styleOf = seriesStyles(run.manifest.arms.map(({ strategy }) => strategy))
  const nameOf = (strategy: string): Span => ({ text: labelOf({ strategy }), series: styleOf(strategy) })
  // What really happened comes before what is simulated.
  const byWindow = [...groupBy(rowsByArm(run), ({ window }) => window)].sort(([a = 0], [b = 0]) => a - b)
  const views = byWindow.map(([window, arms]): View => {
    const isHere = (one: { window?: number }): boolean => one.window === window
    const [summaries, pairs] = [summarizeRun(run).filter(isHere), pairings(run).filter(isHere)]
    return { run, window, arms, summaries, pairs, basis: capitalised(basisName(run)), styleOf, nameOf }
  })
  const columns = views.flatMap(({ arms }, view) =>
    arms.map(({ rows, ...arm }) => ({
      name: labelOf(arm),
      series: styleOf(arm.strategy),
      view,
      arm,
      dir: run.dir,
      rows,
    })),
  )
  const named = ({ window }: View, word = ''): { id: string; name: string } => ({
    id: windowName({ window }),
    name: window === undefined ? 'As recorded' : word + count(window),
  })
  return toHtml(`bothways: ${sizeOf(run).join(', ')}`, [
    { text: ['bothways', ...sizeOf(run)].join(' · '), tone: 'soft' },
    { choose: 'view', label: 'Window', options: views.map((view) => ({ ...named(view), body: viewDocument(view) })) },
    probesSection({ run, pageDir, views: views.map((view) => named(view, 'Window ')), columns }),
    settings(run),
  ])
}

function viewDocument(view: View): Document {
  const { run, window, arms, summaries, basis, nameOf } = view
  const standings = standingsAt(run, window)
  const { headline, cost, choice, details } = verdictOf(run, standings)
  const topics = (all: Record<string, Phrase[]>): DocumentBlock => ({
    fields: Object.entries(all).flatMap(([label, lines]) => (lines.length > 0 ? [[label, { lines }] as const] : [])),
  })
  const opening =
    window === undefined
      ? topics({ 'Real compactions': [...linkToLosses(run), ...choice] })
      : topics({ Cost: cost, 'All strategies': choice })
  const [metrics, totals] = [metricColumns(summaries, 'page', basis), totalColumns(summaries, 'page')]
  const table = (columns: FigureColumn[]) => columns.length > 0 && figuresTable('Strategy', summaries, nameOf, columns)
  return [
    { verdict: headline },
    { beside: [[opening], [{ title: 'What was not measured', notes: notesOf(run) }]] },
    overview(view, standings),
    tooRecentNote(standings),
    topics({ 'In detail': details }),
    { index: true },
    ...sweepsOf(run).map((sweep) => sweep.window === window && sweepSection(sweep, basis)),
    tradeoff(view),
    { section: 'Results', caption: 'Shares from 0 to 1. n counts the probes behind a figure.', body: [table(metrics)] },
    {
      section: 'Cost',
      caption: `Totals are for one replay of every session, the summarizer’s tokens included. ${costNote(view) ?? ''}`,
      body: [table(totals)],
    },
    differences(view),
    { beside: recall(view) },
    contextSizes(view),
    causesSection(arms, nameOf),
    ...DIMENSIONS.map((dimension) => dimension.page && groups(view, dimension)),
  ]
}

/** A strategy that searches with the question looks better than it is without `unprompted`. */
const IN_OVERVIEW: readonly (MetricName | undefined)[] = ['unprompted', 'lost']
const PRICE: readonly TotalName[] = ['totalTokens', 'cachedTokens', 'summarizations', 'cachedCostUsd', 'invalidOutputs']

/** A line on each strategy: what it is, what it kept, and what that cost. */
function overview(
  { run, window, basis, nameOf }: View,
  { entrants: summaries, metric: leading }: Standings,
): Document[number] {
  const table = figuresTable('Strategy', summaries, nameOf, [
    { head: 'What it keeps', cell: (arm) => excerptAround(describe(run.manifest, labelOf(arm)), LONGEST_DESCRIPTION) },
    ...metricColumns(summaries, 'page', basis).filter(
      ({ metric }) => metric === leading || IN_OVERVIEW.includes(metric),
    ),
    ...totalColumns(summaries, 'page', window === undefined ? ['contextTokens'] : PRICE),
  ])
  return { ...table, textColumns: 2, layout: 'overview' }
}

function describe({ settings, descriptions = {} }: Manifest, label: string): string {
  const { use = label, overrides = {} } = settings.strategies.find((one) => one.label === label) ?? {}
  const own = Object.hasOwn(descriptions, label) ? descriptions[label] : undefined
  const description =
    (own ?? NAMED_STRATEGIES.find(({ name }) => name === use)?.description) ||
    `Your own strategy${use === label ? '' : `: ${use}`}.`
  const set = Object.entries(overrides).map(([name, value]) => `${name} ${value}`)
  return set.length > 0 ? `${description} With ${set.join(', ')}.` : description
}

function costNote({ window, summaries }: View): string | undefined {
  if (window === undefined)
    return 'A strategy that is held to the recorded size has a budget only at the probes, and so no total.'
  const hasNoPrice = summaries.some(({ costUsd, summarizations }) => costUsd === undefined && summarizations)
  return hasNoPrice && summaries.some(({ costUsd }) => costUsd)
    ? 'A strategy whose summaries have no price shows no cost.'
    : undefined
}

function tradeoff({ window, summaries, basis, styleOf }: View): Section | false {
  const arms = summaries.map(({ fidelity, atBest, ...arm }) => ({
    ...arm,
    fidelity: fidelity && { ...fidelity, high: atBest?.fidelity?.high ?? fidelity.high },
  }))
  const reach = summaries.some(({ atBest }) => atBest) ? ', which on the stand-in reach up to a perfect summarizer' : ''
  const [costs, note] =
    window === undefined
      ? [[CONTEXT_TOKENS], 'Each strategy may use as many tokens as the real agent had at that point.']
      : [[TOTAL_TOKENS, CACHED_TOKENS], 'The second chart weighs each token by what a prompt cache charges for it.']
  if (!arms.some((arm) => arm.fidelity && costs.some(({ of }) => of(arm)))) return false
  const bars = arms.some(({ fidelity }) => fidelity?.low !== undefined) ? `; bars are 95% intervals${reach}` : ''
  return {
    section: 'Fidelity against tokens',
    caption: `Up and left is better${bars}. ${note}`,
    body: [{ beside: costs.map((cost) => [{ chart: { arms, cost, costs, basis, styleOf } }]) }],
  }
}

function differences({ summaries, pairs, nameOf }: View): Section | false {
  if (pairs.length === 0) return false
  const ranking = summaries
    .filter(({ fidelity }) => fidelity)
    .sort((a, b) => (b.fidelity?.mean ?? 0) - (a.fidelity?.mean ?? 0))
    .map(({ strategy }) => strategy)
  const lowestFirst = ranking.slice(1).reverse()
  const sizes = unique(pairs.map(({ difference }) => difference.probes))
  const reasons = unique(pairs.flatMap(({ withheld }) => (withheld ? WHY_NO_WINNER[withheld] : [])))
  const withheld = reasons.length > 0 ? ` † marks one that names no winner: ${reasons.join('; or ')}.` : ''
  const cell = (row: string, column: string): string | Span => {
    const pair = pairingOf(pairs, row, column)
    if (!pair) return UNKNOWN
    const span = {
      ...estimate(pair.difference, signed),
      gloss: sizes.length > 1 ? `n=${count(pair.difference.probes)}` : '',
    }
    return pair.winner ? span : { ...span, text: `${pair.withheld ? '†' : '≈'} ${span.text}`, tone: 'soft' }
  }
  const rows = ranking
    .slice(0, -1)
    .map((one, row) => [
      nameOf(one),
      ...lowestFirst.map((other) => (ranking.indexOf(other) > row ? cell(one, other) : '')),
    ])
  return {
    section: 'Paired differences',
    caption: `The row’s fidelity less the column’s, on the probes that both have${sizes.length === 1 ? ` (n=${count(sizes[0])})` : ''}. ≈ marks a difference that cannot be told from noise.${withheld}`,
    body: [{ head: ['Strategy', ...lowestFirst.map(nameOf)], rows, layout: 'matrix' }],
  }
}

function recall({ arms, basis, styleOf, nameOf }: View): Document[] {
  const lines = (section: string, xTitle: string, caption: string, of: Dimension['of'], shown = arms): Document => {
    const groups = fidelityByGroup(shown, of)
    const series = shown
      .map(({ strategy }, arm) => ({ strategy, measures: groups.map(({ measures }) => measures[arm]) }))
      .filter(({ measures }) => measures.some(Boolean))
    const body = [
      { chart: { groups: groups.map(({ group }) => group), series, xTitle, basis, styleOf } },
      { fold: 'As a table', body: [breakdownTable(xTitle, shown, groups, nameOf)] },
    ]
    return [groups.length > 0 && { section, caption: `${caption} Faint points have under ${FEW_PROBES} probes.`, body }]
  }
  const summarizing = arms.filter(({ rows }) => rows.some(({ summariesSince }) => summariesSince))
  return [
    lines('Recall by age', 'Turns since the evidence', 'A falling line forgets with age.', AGE.of),
    lines(
      'Survival over compactions',
      'Summaries since the evidence',
      'Each point has other probes.',
      survivalBand,
      summarizing,
    ),
  ]
}

function survivalBand(row: ProbeRow): string | undefined {
  // A refused probe has no count of summaries.
  const { summariesSince = NaN } = row
  return isQuestion(row) ? SURVIVAL_BANDS.find(([, most]) => summariesSince <= most)?.[0] : undefined
}

function groups({ arms, basis, nameOf }: View, { name, of }: Dimension): Section {
  return {
    section: `Probe ${name}s`,
    caption: `${basis} for each ${name} of probe: the stronger the shade, the higher.`,
    body: [breakdownTable(capitalised(name), arms, fidelityByGroup(arms, of), nameOf, MOST_GROUPS)],
  }
}

function contextSizes({ run, arms, styleOf }: View): Section {
  const drawable = arms
    .flatMap(({ replays }) => replays)
    .filter(({ repeat, totals }) => repeat === 1 && totals?.contexts.sizes.length)
  const replaysOf = groupBy(drawable, ({ session }) => session)
  const longestFirst = run.sessions.filter(({ session }) => replaysOf.has(session)).sort((a, b) => b.turns - a.turns)
  const options = longestFirst
    .slice(0, Math.ceil(MOST_STRIPS / run.manifest.arms.length))
    .map(({ session, turns }) => ({
      id: plainLine(session),
      name: `${excerptAround(session, 60)} (${plural(turns, 'turn')})`,
      body: [{ chart: { replays: replaysOf.get(session) ?? [], turns, styleOf } }],
    }))
  const rest =
    options.length < longestFirst.length
      ? ` To keep the file small, only the ${plural(options.length, 'longest session')} can be picked.`
      : ''
  return {
    section: 'Context size, turn by turn',
    caption: `The tokens sent before each turn. A dashed line is the window, and the ticks below mark compactions.${rest}`,
    body: [{ choose: 'sizes', label: 'Session', options }],
  }
}

function settings(run: Run): Section {
  const { settings, dataHash, createdAt } = run.manifest
  const fields = Object.entries({
    Begun: createdAt,
    Summarizer: settings.summarizer,
    Reader: settings.reader ?? 'none',
    Judges: settings.judges.join(', ') || 'none',
    'Output reserve': plural(settings.outputReserve, 'token'),
    Repeats: count(settings.repeats),
    'Data hash': dataHash.slice(0, 12),
  })
  return {
    section: 'Settings',
    caption: 'run.json has them all.',
    body: [
      { fields },
      usageTable(run),
      { fold: 'The compaction prompt', body: [{ quote: promptOf(run) }] },
      { title: 'Warnings', notes: run.warnings },
    ],
  }
}

export function promptOf({ manifest }: Run): string {
  return excerptAround(manifest.prompt, LONGEST_PROMPT)
}
