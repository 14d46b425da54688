/** @jsxRuntime automatic @jsxImportSource preact */
import type { ArmComparison, Comparison } from '../../gate/verdict/comparison.js'
import { armKey } from '../../store/arm.js'
import type { ProbeRow, Run } from '../../store/load-run.js'
import { groupBy } from '../../support/collections.js'
import { armName, plural } from '../../text/figures.js'
import { measureName } from '../gate/comparison-text.js'
import type { Change } from './browser/table-data.js'
import { excerpt } from './excerpt.js'
import type { GridColumn } from './grid/probe-table.js'
import type { GridRow } from './grid/to-entry.js'
import { looksFor } from './looks.js'
import { page } from './page.js'
import { inView, Notes, Prose, Section, ViewPicker } from './parts.js'
import { Causes } from './sections/causes.js'
import { KindChanges, VERDICTS, Verdicts, viewName } from './sections/changes.js'
import { ProbeGrid } from './sections/probe-grid.js'
import { Prompt } from './sections/settings.js'

const WORST_FIRST = Object.keys(VERDICTS)

/** A comparison as one page. There is no `before` where the old side is a baseline, which holds no texts. */
export async function comparisonHtml(
  comparison: Comparison,
  before: Run | undefined,
  after: Run,
  pageDir: string,
): Promise<string> {
  const { verdict, reason, limits, changes, caveats, promptChanged, compactedOnly } = comparison
  const arms = comparison.arms.toSorted((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict))
  const lookOf = looksFor(after.manifest.arms.map(({ strategy }) => strategy))
  const [oldRows, newRows] = [before, after].map((run) => run && groupBy(run.rows, armKey))
  const rowsOf = (side: typeof oldRows, arm: ArmComparison): ProbeRow[] => side?.get(armKey(arm)) ?? []
  const columns = arms.flatMap((arm, view): GridColumn[] => [
    { name: 'Before', view, arm, dir: before?.dir, rows: before ? rowsOf(oldRows, arm) : baselineRows(arm) },
    { name: 'After', view, arm, dir: after.dir, rows: rowsOf(newRows, arm) },
  ])
  const notes = [
    ...caveats,
    ...(compactedOnly
      ? ['The verdict rests only on probes whose evidence was compacted. The causes and the grid cover all probes.']
      : []),
    ...(before
      ? []
      : ['A baseline holds no texts, so the old side shows no summaries or causes, and only the values that changed.']),
  ]

  const content = (
    <>
      <header>
        <p class="soft">
          <strong>bothways</strong> · {comparison.before.name} → {comparison.after.name} · by {measureName(comparison)}
        </p>
        <h1 class={VERDICTS[verdict].tone}>{VERDICTS[verdict].text}</h1>
        <p class="lead">
          <Prose text={excerpt(reason, 2000)} />
        </p>
        <Notes title="What changed" notes={changes} />
        <Notes title="What was not measured" notes={notes} />
        <nav aria-label="Sections" />
      </header>
      <Verdicts {...comparison} arms={arms} />
      <ViewPicker label="Strategy" names={arms.map((arm) => excerpt(armName(arm), 60))} />
      {arms.map((arm, view) => (
        <div {...inView(view)}>
          <p class="lead">
            <strong>{`${armName(arm)}: ${plural(arm.lost.length, 'probe')} lost, ${arm.gained.length} gained.`}</strong>{' '}
            <Prose text={arm.reason} />
          </p>
          <p class="soft">{notJudged(arm)}</p>
          <div class="pair">
            <KindChanges arm={arm} margin={limits.margin} />
            <Causes
              arms={[
                ...(before ? [{ strategy: 'Before', rows: rowsOf(oldRows, arm) }] : []),
                { strategy: 'After', rows: rowsOf(newRows, arm) },
              ]}
              lookOf={() => lookOf(arm.strategy)}
            />
          </div>
        </div>
      ))}
      {arms.length > 0 && <ProbeGrid isComparison />}
      {promptChanged && (
        <Section title="The compaction prompt" caption="What the summarizer was told.">
          <div class="pair">
            {before && (
              <div>
                <h3>Before</h3>
                <Prompt run={before} />
              </div>
            )}
            <div>
              <h3>After</h3>
              <Prompt run={after} />
            </div>
          </div>
        </Section>
      )}
    </>
  )
  const views = arms.map(viewName)
  const finders = arms.map((arm) => changeFinder(arm))
  const changesOf = (session: string, probe: string): Change[] => finders.map((find) => find(session, probe))
  return page(`bothways: ${verdict}`, content, {
    grid: arms.length > 0 ? { run: after, pageDir, views, columns, changesOf } : undefined,
  })
}

function notJudged({ notJudged: { notCompacted, unscored }, unpaired }: ArmComparison): string | false {
  const parts = [
    notCompacted > 0 && `${plural(notCompacted, 'probe')} whose evidence neither side compacted`,
    unscored > 0 && `${plural(unscored, 'probe')} with no score`,
    unpaired > 0 && `${plural(unpaired, 'probe')} scored on one side only`,
  ].filter(Boolean)
  return parts.length > 0 && `Not judged: ${parts.join('; ')}.`
}

function changeFinder({ lost, gained, unchanged }: ArmComparison): (session: string, probe: string) => Change {
  const keyOf = ({ session, probe }: { session: string; probe: string }): string => JSON.stringify([session, probe])
  const changes = new Map<string, Change>()
  for (const { before, after, ...one } of lost) changes.set(keyOf(one), { is: 'lost', before, after })
  for (const { before, after, ...one } of gained) changes.set(keyOf(one), { is: 'gained', before, after })
  for (const [session, ids] of Object.entries(unchanged))
    for (const probe of ids) changes.set(keyOf({ session, probe }), { is: 'unchanged' })
  return (session, probe) => changes.get(keyOf({ session, probe })) ?? { is: 'not-judged' }
}

function baselineRows({ lost, gained }: ArmComparison): GridRow[] {
  return [...lost, ...gained].map(({ session, probe, before }) => ({ session, probe, value: before }))
}
