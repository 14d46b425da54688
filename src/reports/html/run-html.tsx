/** @jsxRuntime automatic @jsxImportSource preact */

import { DIMENSIONS } from '../../scoring/aggregate/breakdown.js'
import { caveats } from '../../scoring/aggregate/caveats.js'
import { pairings } from '../../scoring/aggregate/pairings.js'
import { rowsByArm, summarizeRun } from '../../scoring/aggregate/summarize-run.js'
import type { Run } from '../../store/load-run.js'
import { groupBy } from '../../support/collections.js'
import { capitalised, count } from '../../text/figures.js'
import { basisName, headlines, sizeOf, unbeatenArms } from '../run/findings.js'
import { looksFor } from './looks.js'
import { page } from './page.js'
import { inView, Name, Notes, ViewPicker } from './parts.js'
import { Groups, Recall } from './sections/breakdowns.js'
import { Causes } from './sections/causes.js'
import { ContextSizes } from './sections/context-sizes.js'
import { ProbeGrid } from './sections/probe-grid.js'
import { Differences, Results, Tradeoff } from './sections/results.js'
import { Settings } from './sections/settings.js'
import { Sweeps } from './sections/sweeps.js'
import type { View } from './view.js'

/** A run as one page that opens from disk. */
export async function runHtml(run: Run): Promise<string> {
  const [summaries, pairs] = [summarizeRun(run), pairings(run)]
  const lookOf = looksFor(summaries.map(({ strategy }) => strategy))
  const basis = capitalised(basisName(run))
  const views = [...groupBy(rowsByArm(run), ({ window }) => window)].map(([window, arms]): View => {
    const here = <T extends { window?: number }>(items: readonly T[]): T[] =>
      items.filter((item) => item.window === window)
    return { window, arms, summaries: here(summaries), pairs: here(pairs), basis, lookOf }
  })
  const columns = views.flatMap(({ arms }, view) =>
    arms.map(({ strategy, rows }) => ({ name: strategy, view, dir: run.dir, rows })),
  )
  const unbeaten = unbeatenArms(run)
  const several = run.manifest.settings.windows.length > 1
  const size = sizeOf(run)

  const content = (
    <>
      <header>
        <p class="soft">
          <strong>bothways</strong> · {size.join(' · ')}
        </p>
        {views.map((view, index) => {
          const names = unbeaten.filter(({ window }) => window === view.window).map(({ strategy }) => strategy)
          return (
            <div {...inView(index)}>
              <h1>{headlines(run, view.summaries, view.pairs)}</h1>
              {names.length > 0 && (
                <p>
                  Not clearly beaten on both fidelity and total tokens{several && ', from any window'}:{' '}
                  {names.join(', ')}.
                </p>
              )}
            </div>
          )
        })}
        <Notes title="What was not measured" notes={caveats(run)} />
      </header>
      <ViewPicker
        label="Window"
        names={views.map(({ window }) => (window === undefined ? 'As recorded' : count(window)))}
      />
      {views.map((view, index) => (
        <div {...inView(index)}>
          <Sweeps run={run} view={view} />
          <Tradeoff {...view} />
          <Results {...view} />
          <Differences {...view} />
          <Recall {...view} />
        </div>
      ))}
      <ContextSizes run={run} views={views} />
      {views.map((view, index) => (
        <div {...inView(index)}>
          <Causes {...view} />
          {DIMENSIONS.map((dimension) => dimension.page && <Groups {...{ view, dimension }} />)}
        </div>
      ))}
      <ProbeGrid
        heads={columns.map(({ name, view }) => ({ view, head: <Name strategy={name} lookOf={lookOf} /> }))}
        disputed="Only where strategies disagree"
      />
      <Settings run={run} />
    </>
  )
  return page(`bothways: ${size.join(', ')}`, content, { grid: { run, columns } })
}
