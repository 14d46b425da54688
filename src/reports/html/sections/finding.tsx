/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { Run } from '../../../store/load-run.js'
import { dollars, tokens } from '../../../text/figures.js'
import { headlines, unbeatenArms } from '../../run/findings.js'
import { missionFindings } from '../../run/mission.js'
import { recordedFinding } from '../../run/recorded-finding.js'
import type { View } from '../view.js'

/** What a view opens with: the real compactions, Compact against Thrift, and then the other strategies. */
export function Finding({ run, view }: { run: Run; view: View }): VNode {
  const others = [...headlines(run, view.summaries, view.pairs), ...unbeaten(run, view)]
  const missions = missionFindings(run).filter(
    ({ window }) => window === (view.window ?? run.manifest.settings.windows[0]),
  )
  const mission = missions.flatMap(({ verdict, cost }) => [verdict, cost])
  const paragraphs =
    view.window === undefined
      ? [[...recordedFinding(run), ...others], mission]
      : [[...mission, ...missions.flatMap(({ more }) => more)], others]
  const [[headline, ...sentences] = [], ...rest] = paragraphs.filter(({ length }) => length > 0)
  return (
    <div class="finding">
      <h1>{headline}</h1>
      {[sentences, ...rest].map((paragraph) => paragraph.length > 0 && <p>{paragraph.join(' ')}</p>)}
    </div>
  )
}

function unbeaten(run: Run, { window, summaries }: View): string[] {
  const arms = unbeatenArms(run).filter((arm) => arm.window === window)
  const priced = summaries
    .filter(({ strategy }) => arms.some((arm) => arm.strategy === strategy))
    .map(
      ({ strategy, totalTokens, cachedCostUsd }) =>
        `${strategy} (${tokens(totalTokens)} tokens${cachedCostUsd ? `, ${dollars(cachedCostUsd)} with caching` : ''})`,
    )
  const where = run.manifest.settings.windows.length > 1 ? ', from any window' : ''
  return priced.length > 0
    ? [`Not clearly beaten on both fidelity and total tokens${where}: ${priced.join(', ')}.`]
    : []
}
