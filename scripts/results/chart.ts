import { h } from 'preact'
import { renderToString } from 'preact-render-to-string'
import { CACHED_TOKENS, CostPlot, TOTAL_TOKENS } from '../../src/reports/render/charts.js'
import { seriesStyles } from '../../src/reports/render/series.js'
import { THEME } from '../../src/reports/render/styles.js'
import { summarizeRun } from '../../src/scoring/summarize-run.js'
import type { Run } from '../../src/store/load-run.js'
import { unique } from '../../src/support/collections.js'
import { count, plural } from '../../src/text/figures.js'

const [WIDTH, HEIGHT, MARGIN] = [880, 530, 20]
const PLOT = { width: WIDTH / 2 - 1.5 * MARGIN, height: 410 }

/** The README's chart of a run of the bundled dataset, as SVG. */
export function chartOf(run: Run, strategies: readonly string[]): string {
  const windows = unique(run.manifest.arms.flatMap(({ window }) => window ?? []))
  // `full` ignores the window, so one point stands for all three. What rests on the stand-in is left out.
  const arms = summarizeRun(run).filter(
    ({ strategy, window, atBest }) =>
      !atBest && strategies.includes(strategy) && (strategy !== 'full' || window === windows[0]),
  )
  const styleOf = seriesStyles(arms.map(({ strategy }) => strategy))

  const costs = [TOTAL_TOKENS, CACHED_TOKENS]
  const title = 'What each strategy keeps, and what it costs'
  const notes = [
    `Windows of ${windows.map(count).join(' → ')} tokens, from the smallest marker to the largest. Bars are 95% intervals. Up and left is better.`,
    '“full” ignores the window and keeps everything: it is a reference. The right chart weighs tokens by what a prompt cache charges.',
    `${plural(run.sessions.length, 'bundled session')}, ${plural(arms[0]?.fidelity?.probes ?? 0, 'probe')}. Summaries are model-written. None was recorded for compact-rolling at 2,048.`,
  ]
  const chart = h(
    'svg',
    {
      xmlns: 'http://www.w3.org/2000/svg',
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      width: WIDTH,
      height: HEIGHT,
      role: 'img',
    },
    h('title', null, title),
    // The chart has its own background, since GitHub's theme need not be the system's.
    h('style', {
      dangerouslySetInnerHTML: {
        __html: `${THEME}.page{fill:var(--page)}svg .title{font-size:16px;font-weight:600;fill:var(--ink)}`,
      },
    }),
    h('rect', { class: 'page', width: WIDTH, height: HEIGHT, rx: 8 }),
    h('text', { class: 'title', x: MARGIN, y: 30 }, title),
    notes.map((note, line) => h('text', { x: MARGIN, y: 50 + 17 * line }, note)),
    costs.map((cost, panel) =>
      h(
        'g',
        { transform: `translate(${MARGIN + panel * (PLOT.width + MARGIN)} 104)` },
        h(CostPlot, { ...PLOT, arms, cost, costs, styleOf, basis: 'Literal retention' }),
      ),
    ),
  )
  return `${renderToString(chart)}\n`
}
