import { caveats } from '../../scoring/caveats.js'
import { METRICS } from '../../scoring/metrics.js'
import { pairings } from '../../scoring/pairings.js'
import { type ArmSummary, modelUsage, summarizeRun } from '../../scoring/summarize-run.js'
import type { Run } from '../../store/load-run.js'
import { RECORDED } from '../../strategies/built-in/recorded.js'
import { groupBy } from '../../support/collections.js'
import { armName, count, dollars, share, tokens, withInterval } from '../../text/figures.js'
import { excerptAround } from '../../text/plain-text.js'
import type { Table } from '../document/document.js'
import { toText } from '../document/to-text.js'
import { isOneSweep, sweepBlocks } from '../sweep/sweep-text.js'
import { basisName, headlines, sizeOf, unbeatenArms } from './findings.js'
import { missionFindings } from './mission.js'
import { shownMetrics, shownTotals } from './summary-columns.js'
import { verboseTables } from './verbose-tables.js'

const MOST_LOSSES_SHOWN = 3

/** A run for the terminal, in about a screen: Compact against Thrift, then every strategy, then what was not measured. */
export function runText(run: Run, verbose = false): string {
  const summaries = summarizeRun(run)
  const { windows, repeats } = run.manifest.settings
  const size = [...sizeOf(run), ...(repeats > 1 ? [`${repeats} repeats`] : [])].join(', ')
  const unbeaten = unbeatenArms(run).map((arm) => (windows.length > 1 ? armName(arm) : arm.strategy))
  const realFirst = [...groupBy(summaries, ({ window }) => window)].sort(([a = 0], [b = 0]) => a - b)
  return toText([
    `${size}. Fidelity is ${basisName(run)}, with its 95% interval.`,
    ...missionFindings(run).map(({ verdict, cost, more }, place) => ({
      lines: [verdict, cost, ...(verbose || place === 0 ? more : [])],
    })),
    ...realFirst.map(([window, arms]) => (verbose || !isOneSweep(run, arms)) && summaryTable(window, arms, verbose)),
    ...sweepBlocks(run),
    lostInRecording(run),
    ...(verbose ? verboseTables(run) : []),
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

function summaryTable(window: number | undefined, arms: readonly ArmSummary[], verbose: boolean): Table {
  const title = window === undefined ? 'After real compactions,\nat the same size' : `Window ${count(window)}`
  // Where most answers do not stand in their evidence, as in LoCoMo, the evidence is the figure to read.
  const fewAnswers = arms.some(
    ({ evidenceKept, fidelity }) => (evidenceKept?.probes ?? 0) > 1.5 * (fidelity?.probes ?? 0),
  )
  const metrics = shownMetrics(arms, 'terminal').filter(
    ({ name }) => verbose || METRICS[name].brief || (name === 'evidenceKept' && fewAnswers),
  )
  const totals = shownTotals(arms)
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

/** A few of the details that the agent's own compactions lost, one from each session in turn. */
function lostInRecording({ rows }: Run): Table {
  const scored = rows.filter((row) => row.strategy === RECORDED && row.repeat === 1 && row.fate)
  // A statement says what was lost, where a question's answer may be a bare name.
  const lost = scored
    .filter(({ fate }) => fate === 'lost')
    .sort((a, b) => Number(!a.info.statement) - Number(!b.info.statement))
  const inTurn = [...groupBy(lost, ({ session }) => session).values()]
    .flatMap((ofSession) => ofSession.map((row, place) => ({ row, place })))
    .sort((a, b) => a.place - b.place)
  const lines = inTurn
    .slice(0, MOST_LOSSES_SHOWN)
    .map(({ row }) => [excerptAround(row.info.statement ?? row.info.answers[0] ?? '', 60), row.session, row.probe])
  const title = `Real compactions lost ${lost.length} of ${scored.length} details, such as`
  return { head: [title, 'session', 'probe'], rows: lines, textColumns: 3 }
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
