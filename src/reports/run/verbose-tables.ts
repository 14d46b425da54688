import { DIMENSIONS, type Dimension, fidelityByGroup, missesByCause } from '../../scoring/breakdown.js'
import { pairings } from '../../scoring/pairings.js'
import { type ArmRows, judgeSummaries, rowsByArm } from '../../scoring/summarize-run.js'
import type { Run } from '../../store/load-run.js'
import { armName, count, share } from '../../text/figures.js'
import { plainLine } from '../../text/plain-text.js'
import type { Document, Table } from '../document/document.js'

const MOST_GROUPS_SHOWN = 14

/** The breakdowns, the causes and the judges. Those at every window would bury the rest; breakdown.csv has them all. */
export function verboseTables(run: Run): Document {
  const { windows, repeats } = run.manifest.settings
  const arms = rowsByArm(run).filter(({ window }) => window === windows[0])
  const at = windows.length > 1 ? `, at ${count(windows[0])}` : ''
  return [
    ...DIMENSIONS.map(({ of, terminal }) => terminal && breakdownTable(arms, of, terminal + at)),
    causesTable(arms, `Why probes were missed${at}${repeats > 1 ? ', all repeats' : ''}`),
    ...(judgeSummaries(run).length > 0 ? judgeTables(run) : []),
  ]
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
