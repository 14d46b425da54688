import { DIMENSIONS, type Dimension, fidelityByGroup, missesByCause } from '../../scoring/aggregate/breakdown.js'
import { caveats } from '../../scoring/aggregate/caveats.js'
import { judgeSummaries } from '../../scoring/aggregate/judge-agreement.js'
import { modelUsage } from '../../scoring/aggregate/model-usage.js'
import { pairings } from '../../scoring/aggregate/pairings.js'
import { type ArmRows, type ArmSummary, rowsByArm, summarizeRun } from '../../scoring/aggregate/summarize-run.js'
import type { Run } from '../../store/load-run.js'
import { RECORDED } from '../../strategies/built-in/recorded.js'
import { groupBy } from '../../support/collections.js'
import { excerptAround } from '../../text/excerpt.js'
import { armName, count, dollars, share, tokens, withInterval } from '../../text/figures.js'
import { plainLine } from '../../text/plain-text.js'
import type { Table } from '../document/document.js'
import { toText } from '../document/to-text.js'
import { sweepBlocks } from '../sweep/sweep-text.js'
import { basisName, headlines, sizeOf, unbeatenArms } from './findings.js'
import { shownMetrics, shownTotals } from './summary-columns.js'

const MOST_GROUPS_SHOWN = 14
const MOST_LOSSES_SHOWN = 6

/** A run for the terminal: the tables, the finding, and what was not measured. */
export function runText(run: Run): string {
  const summaries = summarizeRun(run)
  const { windows, repeats } = run.manifest.settings
  const size = [...sizeOf(run), ...(repeats > 1 ? [`${repeats} repeats`] : [])].join(', ')
  const unbeaten = unbeatenArms(run).map((arm) => (windows.length > 1 ? armName(arm) : arm.strategy))
  // Breakdowns at every window would bury the rest; breakdown.csv has them all.
  const detailed = rowsByArm(run).filter(({ window }) => window === windows[0])
  const at = windows.length > 1 ? `, at ${count(windows[0])}` : ''
  return toText([
    `${size}. Fidelity is ${basisName(run)}, with its 95% interval.`,
    ...[...groupBy(summaries, ({ window }) => window)].map(([window, arms]) => summaryTable(window, arms)),
    ...sweepBlocks(run),
    lostInRecording(run),
    ...DIMENSIONS.map(({ of, terminal }) => terminal && breakdownTable(detailed, of, terminal + at)),
    causesTable(detailed, `Why probes were missed${at}${repeats > 1 ? ', all repeats' : ''}`),
    ...(judgeSummaries(run).length > 0 ? judgeTables(run) : []),
    usageTable(run),
    {
      lines: [
        ...headlines(run, summaries, pairings(run)),
        ...(unbeaten.length > 0 ? [`Not clearly beaten on both fidelity and tokens: ${unbeaten.join(', ')}.`] : []),
      ],
    },
    { notes: caveats(run) },
  ])
}

function summaryTable(window: number | undefined, arms: readonly ArmSummary[]): Table {
  const title = window === undefined ? 'After real compactions,\nat the same size' : `Window ${count(window)}`
  const [metrics, totals] = [shownMetrics(arms, 'terminal'), shownTotals(arms)]
  return {
    head: [
      title,
      ...metrics.map(({ title, sizes }) => `${title}\n${sizes.length === 1 ? `n=${count(sizes[0])}` : '(n)'}`),
      ...totals.map(({ terminal }) => terminal),
    ],
    rows: arms.map((arm) => [
      arm.strategy,
      ...metrics.map(({ name, sizes }) => {
        const figure = name === 'fidelity' ? withInterval(arm[name]) : share(arm[name]?.mean)
        return sizes.length > 1 && arm[name] ? `${figure} (${count(arm[name].probes)})` : figure
      }),
      ...totals.map(({ of, format }) => format(of(arm))),
    ]),
  }
}

function breakdownTable(arms: readonly ArmRows[], groupOf: Dimension['of'], title: string): Table {
  const groups = fidelityByGroup(arms, groupOf)
  const rows = groups.slice(0, MOST_GROUPS_SHOWN).map(({ group, measures }) => {
    const most = Math.max(...measures.map((one) => one?.probes ?? 0))
    return [group, count(most), ...measures.map((one) => share(one?.mean))]
  })
  const footnote = groups.length > rows.length && `breakdown.csv has ${groups.length - rows.length} more.`
  return { head: [title, 'n', ...arms.map(({ strategy }) => plainLine(strategy))], rows, footnote }
}

function causesTable(arms: readonly ArmRows[], title: string): Table {
  const rows = missesByCause(arms).map(({ cause, misses }) => [cause, ...misses.map((n) => (n > 0 ? count(n) : '·'))])
  return { head: [title, ...arms.map(({ strategy }) => plainLine(strategy))], rows }
}

/** A few of the details that the agent's own compactions lost, one from each session in turn. */
function lostInRecording({ rows }: Run): Table {
  const scored = rows.filter((row) => row.strategy === RECORDED && row.repeat === 1 && row.fate)
  const lost = scored.filter(({ fate }) => fate === 'lost')
  const inTurn = [...groupBy(lost, ({ session }) => session).values()]
    .flatMap((ofSession) => ofSession.map((row, place) => ({ row, place })))
    .sort((a, b) => a.place - b.place)
  const lines = inTurn
    .slice(0, MOST_LOSSES_SHOWN)
    .map(({ row }) => [excerptAround(row.info.statement ?? row.info.answers[0] ?? '', 60), row.session, row.probe])
  const title = `Real compactions lost ${lost.length} of ${scored.length} details, such as`
  return { head: [title, 'session', 'probe'], rows: lines, textColumns: 3 }
}

function judgeTables(run: Run): Table[] {
  const judges = judgeSummaries(run).map((one) => [
    one.judge,
    ...[one.verdicts, one.unreadable].map(count),
    ...[one.meanMark, one.agreement, one.withinOne].map(share),
  ])
  const pairs = pairings(run).map((one) => [armName(one), one.against, ...[one.wins, one.ties, one.losses].map(count)])
  return [
    { head: ['Judge', 'verdicts', 'unreadable', 'mean mark', 'agreement', 'within one'], rows: judges },
    { head: ['Judged', 'against', 'wins', 'ties', 'losses'], rows: pairs, textColumns: 2 },
  ]
}

function usageTable(run: Run): Table {
  const rows = modelUsage(run).map(({ role, model, used, paid }) => {
    const { input, cacheRead, cacheWrite, output } = used.usage
    const sizes = [input + cacheRead + cacheWrite, output].map(tokens)
    return [role, model, count(used.calls), ...sizes, dollars(used.usd), count(paid.calls), dollars(paid.usd)]
  })
  const head = ['Price of this run', 'model', 'calls', 'in', 'out', 'cost', 'calls sent', 'paid']
  return { head, rows, textColumns: 2 }
}
