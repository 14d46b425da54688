import type { ArmComparison, Comparison } from '../gate/verdict/comparison.js'
import { armKey } from '../store/arm.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import { groupBy } from '../support/collections.js'
import { armName, count, plural, points } from '../text/figures.js'
import { excerptAround } from '../text/plain-text.js'
import { linkTo } from './browser/address.js'
import type { ProbeMove } from './browser/probe-data.js'
import { judgedOn, measureName, partsTable, VERDICTS, verdictTables } from './gate-summary.js'
import { type GridColumn, type GridRow, probesSection } from './probe-table.js'
import type { Document, Phrase, Span } from './render/document.js'
import { toHtml } from './render/html.js'
import { promptOf } from './run-page.js'
import { causesSection } from './run-tables.js'

const WORST_FIRST = Object.keys(VERDICTS)
const LONGEST_REASON = 2000

/** A comparison as one page. There is no `before` where the old side is a baseline, which holds no texts. */
export function comparisonHtml(
  comparison: Comparison,
  before: Run | undefined,
  after: Run,
  pageDir: string,
): Promise<string> {
  const { verdict, reason, limits, changes, caveats, promptChanged, compactedOnly } = comparison
  const arms = comparison.arms.toSorted((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict))
  const [oldRows, newRows] = [before, after].map((run) => run && groupBy(run.rows, armKey))
  const rowsOf = (side: typeof oldRows, arm: ArmComparison): ProbeRow[] => side?.get(armKey(arm)) ?? []
  const columns = arms.flatMap((arm, view): GridColumn[] => [
    { name: 'Before', view, arm, dir: before?.dir, rows: before ? rowsOf(oldRows, arm) : baselineRows(arm) },
    { name: 'After', view, arm, dir: after.dir, rows: rowsOf(newRows, arm) },
  ])
  const notes = [
    ...caveats,
    compactedOnly &&
      'The verdict rests only on probes whose evidence was compacted. The causes and the grid cover all probes.',
    !before &&
      'A baseline holds no texts, so the old side shows no summaries or causes, and only the values that changed.',
  ].filter((note) => note !== false)
  const armDocument = (arm: ArmComparison): Document => {
    const sides = [
      ...(before ? [{ strategy: 'Before', rows: rowsOf(oldRows, arm) }] : []),
      { strategy: 'After', rows: rowsOf(newRows, arm) },
    ]
    const kinds = {
      section: 'By kind of probe',
      caption: 'The largest fall comes first. Small kinds swing widely by chance.',
      body: [partsTable(arm, limits.margin)],
    }
    return [{ lines: [whatMovedIn(arm), arm.reason] }, notJudged(arm), kinds, causesSection(sides, String)]
  }
  const views = arms.map((arm) => ({ id: viewId(arm), name: excerptAround(armName(arm), 60) }))
  const finders = arms.map(moveFinder)
  const changesOf = (session: string, probe: string): ProbeMove[] => finders.map((find) => find(session, probe))
  const prompt = (title: string, run?: Run): Document => [promptChanged && run && { title, quote: promptOf(run) }]

  return toHtml(`bothways: ${verdict}`, [
    {
      text: `bothways · ${comparison.before.name} → ${comparison.after.name} · by ${measureName(comparison)}`,
      tone: 'soft',
    },
    { verdict: VERDICTS[verdict].title, tone: VERDICTS[verdict].tone },
    excerptAround(reason, LONGEST_REASON),
    { beside: [[{ title: 'What changed', notes: changes }], [{ title: 'What was not measured', notes }]] },
    { index: true },
    {
      section: 'Before and after',
      caption: `${judgedOn(comparison)} The dashed line is at ${points(-limits.margin)} points.`,
      body: verdictTables({ ...comparison, arms }),
    },
    {
      choose: 'view',
      label: 'Strategy',
      options: arms.map((arm, view) => ({ id: viewId(arm), name: views[view]?.name ?? '', body: armDocument(arm) })),
    },
    arms.length > 0 && probesSection({ run: after, pageDir, views, columns, changesOf }),
    { section: 'The compaction prompt', body: [{ beside: [prompt('Before', before), prompt('After', after)] }] },
  ])
}

function viewId({ strategy, window }: ArmComparison): string {
  return window === undefined ? strategy : `${strategy}-${window}`
}

function whatMovedIn(arm: ArmComparison): Phrase {
  // With no probe to judge on, "0 lost" would read as good news.
  if (!arm.difference) return { text: `${armName(arm)}: no probe was compared.`, strong: true }
  const link = (change: 'lost' | 'gained', text: string): Span => ({
    text: `${text} ${change}`,
    link: arm[change].length > 0 ? linkTo({ view: viewId(arm), change }).slice(1) : undefined,
  })
  const [lost, gained] = [link('lost', plural(arm.lost.length, 'probe')), link('gained', count(arm.gained.length))]
  return [{ text: `${armName(arm)}: `, strong: true }, lost, ', ', gained, '.']
}

function notJudged({ notJudged: { notCompacted, unscored }, unpaired }: ArmComparison): Span | false {
  const parts = [
    notCompacted > 0 && `${plural(notCompacted, 'probe')} whose evidence neither side compacted`,
    unscored > 0 && `${plural(unscored, 'probe')} with no score`,
    unpaired > 0 && `${plural(unpaired, 'probe')} scored on one side only`,
  ].filter(Boolean)
  return parts.length > 0 && { text: `Not judged: ${parts.join('; ')}.`, tone: 'soft' }
}

function moveFinder({ lost, gained, unchanged }: ArmComparison): (session: string, probe: string) => ProbeMove {
  const keyOf = ({ session, probe }: { session: string; probe: string }): string => JSON.stringify([session, probe])
  const moves = new Map<string, ProbeMove>()
  for (const { before, after, ...one } of lost) moves.set(keyOf(one), { is: 'lost', before, after })
  for (const { before, after, ...one } of gained) moves.set(keyOf(one), { is: 'gained', before, after })
  for (const [session, ids] of Object.entries(unchanged))
    for (const probe of ids) moves.set(keyOf({ session, probe }), { is: 'unchanged' })
  return (session, probe) => moves.get(keyOf({ session, probe })) ?? { is: 'not-judged' }
}

function baselineRows({ lost, gained }: ArmComparison): GridRow[] {
  return [...lost, ...gained].map(({ session, probe, before }) => ({ session, probe, value: before }))
}
