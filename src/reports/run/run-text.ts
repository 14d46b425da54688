import { breakDown, type Dimension } from '../../scoring/aggregate/breakdown.js'
import { judgeSummaries } from '../../scoring/aggregate/judge-agreement.js'
import { measure } from '../../scoring/aggregate/measure.js'
import { modelUsage } from '../../scoring/aggregate/model-usage.js'
import { frontier, pairings } from '../../scoring/aggregate/pairings.js'
import { type ArmRows, type ArmSummary, rowsByArm, summarizeRun } from '../../scoring/aggregate/summarize-run.js'
import { armKey } from '../../store/arm.js'
import type { Run } from '../../store/load-run.js'
import { CAUSES } from '../../store/records.js'
import { groupBy, sum } from '../../support/collections.js'
import { excerptAround } from '../../text/excerpt.js'
import { armName, count, dollars, plural, share, tokens, withInterval } from '../../text/figures.js'
import { plainText } from '../../text/plain-text.js'
import { textTable } from '../document/text-table.js'
import { basisName, caveats, headlines } from './findings.js'

const MOST_GROUPS_SHOWN = 14
const MOST_LOSSES_SHOWN = 6

/** A run for the terminal: the tables, the finding, and what was not measured. */
export function runText(run: Run): string {
  const summaries = summarizeRun(run)
  const pairs = pairings(run)
  const { windows, repeats, judges } = run.manifest.settings
  const size = [plural(run.sessions.length, 'session'), plural(sum(run.sessions.map(({ turns }) => turns)), 'turn')]
  const probes = plural(sum(run.sessions.map((session) => session.probes.length)), 'probe')
  const unbeaten = frontier(run, summaries)
  // Breakdowns at every window would bury the rest; breakdown.csv has them all.
  const detailed = rowsByArm(run).filter(({ window }) => window === windows[0])
  const at = windows.length > 1 ? `, at ${count(windows[0])}` : ''

  const sections = [
    `${[...size, probes].join(', ')}${repeats > 1 ? `, ${repeats} repeats` : ''}. Fidelity is ${basisName(run)}, with its 95% interval.`,
    ...[...groupBy(summaries, ({ window }) => window)].map(([window, arms]) => summaryTable(window, arms)),
    lostInRecording(run),
    breakdownTable(detailed, 'kind', `By kind${at}`),
    breakdownTable(detailed, 'age', `By age in turns${at}`),
    causesTable(detailed, `Why details were lost${at}${repeats > 1 ? ', all repeats' : ''}`),
    judges.length > 0 && judgesTable(run),
    judges.length > 0 &&
      textTable(
        ['Judged', 'against', 'wins', 'ties', 'losses'],
        pairs.map((pair) => [armName(pair), pair.against, ...[pair.wins, pair.ties, pair.losses].map(count)]),
        2,
      ),
    usageTable(run),
    [
      ...headlines(run, summaries, pairs),
      ...(unbeaten.length > 0 && summaries.length > 1
        ? [
            `Not clearly beaten on both fidelity and tokens: ${unbeaten.map((arm) => (windows.length > 1 ? armName(arm) : arm.strategy)).join(', ')}.`,
          ]
        : []),
    ].join('\n'),
    caveats(run, summaries)
      .map((note) => `Note: ${note}`)
      .join('\n'),
  ]
  return plainText(sections.filter(Boolean).join('\n\n'))
}

function summaryTable(window: number | undefined, arms: readonly ArmSummary[]): string {
  const counted = (
    name: string,
    of: (arm: ArmSummary) => ArmSummary['fidelity'],
    show = (arm: ArmSummary) => share(of(arm)?.mean),
  ) => {
    const sizes = new Set(arms.flatMap((arm) => of(arm)?.probes ?? []))
    const cell = (arm: ArmSummary): string =>
      show(arm) + (sizes.size > 1 && of(arm) ? ` (${count(of(arm)?.probes)})` : '')
    return { head: `${name}\n${sizes.size === 1 ? `n=${count([...sizes][0])}` : '(n)'}`, cell, shown: sizes.size > 0 }
  }
  const plain = (head: string, of: (arm: ArmSummary) => number | undefined, format: typeof count, always = false) => ({
    head,
    cell: (arm: ArmSummary) => format(of(arm)),
    shown: arms.some((arm) => (always ? of(arm) !== undefined : of(arm))),
  })
  const columns = [
    counted(
      'fidelity',
      (arm) => arm.fidelity,
      (arm) => withInterval(arm.fidelity),
    ),
    counted('reworded', (arm) => arm.reworded),
    counted('evidence', (arm) => arm.evidenceKept),
    counted('needed', (arm) => arm.needed),
    counted('abstained', (arm) => arm.abstention),
    plain('context\ntokens', (arm) => arm.contextTokens, count, true),
    plain('total\ntokens', (arm) => arm.totalTokens, tokens, true),
    plain(
      'with\ncaching',
      (arm) => arm.cachedReplayTokens && arm.cachedReplayTokens + (arm.summarizerTokens ?? 0),
      tokens,
      true,
    ),
    plain('summari-\nzations', (arm) => arm.summarizations, count, true),
    plain('cost', (arm) => arm.costUsd, dollars),
    plain('cost with\ncaching', (arm) => arm.cachedCostUsd, dollars),
    plain('refused', (arm) => arm.refused, count),
    plain('errors', (arm) => arm.errors, count),
  ].filter(({ shown }) => shown)
  return textTable(
    [
      window === undefined ? 'After real compactions,\nat the same size' : `Window ${count(window)}`,
      ...columns.map(({ head }) => head),
    ],
    arms.map((arm) => [arm.strategy, ...columns.map(({ cell }) => cell(arm))]),
  )
}

function breakdownTable(arms: readonly ArmRows[], dimension: Dimension, title: string): string | false {
  const lines = [
    ...breakDown(
      arms.flatMap(({ rows }) => rows),
      dimension,
    ),
  ].flatMap(([group, rows]) => {
    const byArm = groupBy(rows, armKey)
    const measures = arms.map((arm) => measure(byArm.get(armKey(arm)) ?? []))
    const most = Math.max(...measures.map((one) => one?.probes ?? 0))
    return most > 0 ? [[group, count(most), ...measures.map((one) => share(one?.mean))]] : []
  })
  const more = lines.length > MOST_GROUPS_SHOWN ? `\nbreakdown.csv has ${lines.length - MOST_GROUPS_SHOWN} more.` : ''
  const head = [title, 'n', ...arms.map(({ strategy }) => strategy)]
  return lines.length > 0 && textTable(head, lines.slice(0, MOST_GROUPS_SHOWN)) + more
}

function causesTable(arms: readonly ArmRows[], title: string): string | false {
  const lines = CAUSES.map((cause) => ({
    cause,
    counts: arms.map(({ rows }) => rows.filter(({ miss }) => miss?.cause === cause).length),
  }))
    .filter(({ counts }) => sum(counts) > 0)
    .map(({ cause, counts }) => [cause, ...counts.map((misses) => (misses > 0 ? count(misses) : '·'))])
  return lines.length > 0 && textTable([title, ...arms.map(({ strategy }) => strategy)], lines)
}

/** A few of the details that the agent's own compactions lost, one from each session in turn. */
function lostInRecording({ rows }: Run): string | false {
  const scored = rows.filter(
    ({ strategy, repeat, value }) => strategy === 'recorded' && repeat === 1 && value !== undefined,
  )
  const lost = scored.filter(({ miss }) => miss?.cause === 'dropped-by-summarizer' || miss?.cause === 'stale')
  const inTurn = [...groupBy(lost, ({ session }) => session).values()]
    .flatMap((ofSession) => ofSession.map((row, place) => ({ row, place })))
    .sort((a, b) => a.place - b.place)
  const lines = inTurn
    .slice(0, MOST_LOSSES_SHOWN)
    .map(({ row }) => [excerptAround(row.info.answers[0] ?? '', 60), row.session, row.probe])
  return (
    lost.length > 0 &&
    textTable(
      [`Real compactions lost ${lost.length} of ${scored.length} details, such as`, 'session', 'probe'],
      lines,
      3,
    )
  )
}

function judgesTable(run: Run): string {
  return textTable(
    ['Judge', 'verdicts', 'unreadable', 'mean mark', 'agreement', 'within one'],
    judgeSummaries(run).map((one) => [
      one.judge,
      count(one.verdicts),
      count(one.unreadable),
      ...[one.meanMark, one.agreement, one.withinOne].map(share),
    ]),
  )
}

function usageTable(run: Run): string | false {
  const lines = modelUsage(run).map(({ role, model, used, paid }) => {
    const { input, cacheRead, cacheWrite, output } = used.usage
    return [
      role,
      model,
      count(used.calls),
      tokens(input + cacheRead + cacheWrite),
      tokens(output),
      dollars(used.usd),
      count(paid.calls),
      dollars(paid.usd),
    ]
  })
  return (
    lines.length > 0 &&
    textTable(['Price of this run', 'model', 'calls', 'in', 'out', 'cost', 'calls sent', 'paid'], lines, 2)
  )
}
