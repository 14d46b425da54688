/** @jsxRuntime automatic @jsxImportSource preact */
import type { ArmComparison, Comparison } from '../../gate/verdict/comparison.js'
import { armKey } from '../../store/arm.js'
import type { ProbeRow, Run } from '../../store/load-run.js'
import { groupBy } from '../../support/collections.js'
import { armName, plural } from '../../text/figures.js'
import { measureName } from '../gate/comparison-text.js'
import { excerpt } from './excerpt.js'
import { looksFor } from './looks.js'
import { page } from './page.js'
import { inView, Notes, Section, ViewPicker } from './parts.js'
import type { GridColumn } from './probe-table.js'
import { Causes } from './sections/causes.js'
import { KindChanges, VERDICTS, Verdicts } from './sections/changes.js'
import { ProbeGrid } from './sections/probe-grid.js'
import { Prompt } from './sections/settings.js'
import type { GridRow } from './to-entry.js'

const WORST_FIRST = Object.keys(VERDICTS)

/** A comparison as one page. There is no `before` where the old side is a baseline, which holds no texts. */
export async function comparisonHtml(comparison: Comparison, before: Run | undefined, after: Run): Promise<string> {
  const { verdict, reason, limits, changes, caveats, promptChanged, compactedOnly } = comparison
  const arms = comparison.arms.toSorted((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict))
  const lookOf = looksFor(after.manifest.arms.map(({ strategy }) => strategy))
  const [oldRows, newRows] = [before, after].map((run) => run && groupBy(run.rows, armKey))
  const rowsOf = (side: typeof oldRows, arm: ArmComparison): ProbeRow[] => side?.get(armKey(arm)) ?? []
  const columns = arms.flatMap((arm, view): GridColumn[] => [
    { name: 'Before', view, dir: before?.dir, rows: before ? rowsOf(oldRows, arm) : baselineRows(arm) },
    { name: 'After', view, dir: after.dir, rows: rowsOf(newRows, arm) },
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
        <p class="lead">{excerpt(reason, 2000)}</p>
        <Notes title="What changed" notes={changes} />
        <Notes title="What was not measured" notes={notes} />
      </header>
      <Verdicts {...comparison} arms={arms} />
      <ViewPicker label="Strategy" names={arms.map((arm) => excerpt(armName(arm), 60))} />
      {arms.map((arm, view) => (
        <div {...inView(view)}>
          <p class="lead">
            <strong>{`${armName(arm)}: ${plural(arm.lost.length, 'probe')} lost, ${arm.gained.length} gained.`}</strong>{' '}
            {arm.reason}
          </p>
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
      {arms.length > 0 && (
        <ProbeGrid
          heads={columns.map(({ name, view }) => ({ view, head: name }))}
          disputed="Only those that changed"
          startDisputed={arms.some(({ lost, gained }) => lost.length + gained.length > 0)}
        />
      )}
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
  return page(`bothways: ${verdict}`, content, { grid: arms.length > 0 ? { run: after, columns } : undefined })
}

function baselineRows({ lost, gained }: ArmComparison): GridRow[] {
  return [...lost, ...gained].map(({ session, probe, before }) => ({ session, probe, value: before }))
}
