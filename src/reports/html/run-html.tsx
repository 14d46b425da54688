/** @jsxRuntime automatic @jsxImportSource preact */

import { DIMENSIONS } from '../../scoring/breakdown.js'
import { caveats, NO_SUMMARIZER } from '../../scoring/caveats.js'
import { pairings } from '../../scoring/pairings.js'
import { rowsByArm, summarizeRun } from '../../scoring/summarize-run.js'
import { budgetOf, windowName } from '../../store/arm.js'
import type { Run } from '../../store/load-run.js'
import { groupBy } from '../../support/collections.js'
import { capitalised, count } from '../../text/figures.js'
import { basisName, sizeOf } from '../run/findings.js'
import { baseName, looksFor } from './looks.js'
import { page } from './page.js'
import { inView, Notes, ViewPicker } from './parts.js'
import { Groups, Recall } from './sections/breakdowns.js'
import { Causes } from './sections/causes.js'
import { ContextSizes } from './sections/context-sizes.js'
import { Finding } from './sections/finding.js'
import { Overview } from './sections/overview.js'
import { ProbeGrid } from './sections/probe-grid.js'
import { Costs, Differences, Results, Tradeoff } from './sections/results.js'
import { Settings } from './sections/settings.js'
import { Sweeps } from './sections/sweeps.js'
import type { View } from './view.js'

/** A run as one page that opens from disk. */
export async function runHtml(run: Run, pageDir: string): Promise<string> {
  const [summaries, pairs] = [summarizeRun(run), pairings(run)]
  const lookOf = looksFor(summaries.map(({ strategy }) => strategy))
  const basis = capitalised(basisName(run))
  // What really happened comes before what is simulated.
  const byWindow = [...groupBy(rowsByArm(run), ({ window }) => window)].sort(([a = 0], [b = 0]) => a - b)
  const views = byWindow.map(([window, arms]): View => {
    const here = <T extends { window?: number }>(items: readonly T[]): T[] =>
      items.filter((item) => item.window === window)
    return { window, arms, summaries: here(summaries), pairs: here(pairs), basis, lookOf }
  })
  const columns = views.flatMap(({ arms }, view) =>
    arms.map(({ rows, ...arm }) => ({
      name: baseName(arm.strategy),
      look: lookOf(arm.strategy),
      view,
      arm,
      dir: run.dir,
      rows,
    })),
  )
  const size = sizeOf(run)

  const content = (
    <>
      <p class="soft">
        <strong>bothways</strong> · {size.join(' · ')}
      </p>
      <ViewPicker
        label="Window"
        names={views.map(({ window }) => (window === undefined ? 'As recorded' : count(window)))}
      />
      <header>
        {views.map((view, index) => (
          <div {...inView(index)}>
            <Finding run={run} view={view} />
            <Overview run={run} view={view} />
            <Notes title="What was not measured" notes={notesFor(run, view)} />
          </div>
        ))}
        <nav aria-label="Sections" />
      </header>
      {views.map((view, index) => (
        <div {...inView(index)}>
          <Sweeps run={run} view={view} />
          <Tradeoff {...view} />
          <Results {...view} />
          <Costs {...view} />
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
      <ProbeGrid />
      <Settings run={run} />
    </>
  )
  return page(`bothways: ${size.join(', ')}`, content, {
    grid: { run, pageDir, views: views.map(windowName), columns },
  })
}

function notesFor(run: Run, { window, summaries }: View): string[] {
  if (window !== undefined) return caveats(run)
  const replayed = summaries.some((arm) => budgetOf(arm).kind === 'matched')
  const note = `The summaries of recorded are the agent's own. For the other strategies, the extractive summarizer stood in for a model. For a real one, add --summarizer anthropic:MODEL or openai:MODEL.`
  return caveats(run).flatMap((one) => (one !== NO_SUMMARIZER ? one : replayed ? note : []))
}
