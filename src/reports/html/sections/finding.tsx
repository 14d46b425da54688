/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { Run } from '../../../store/load-run.js'
import { headlines, unbeatenArms } from '../../run/findings.js'
import { missionFindings } from '../../run/mission.js'
import { againstThrift, recordedFinding } from '../../run/recorded-finding.js'
import { Prose } from '../parts.js'
import type { View } from '../view.js'

type Topic = [label: string, lines: string[]]

/** What a view opens with: the real compactions, Compact against Thrift, and then the other strategies. */
export function Finding({ run, view }: { run: Run; view: View }): VNode {
  const topics = topicsOf(run, view)
  const headline = topics.find(([, lines]) => lines.length > 0)?.[1].shift()
  return (
    <div class="finding">
      <h1>
        <Prose text={headline ?? ''} />
      </h1>
      <dl>
        {topics
          .filter(([, lines]) => lines.length > 0)
          .map(([label, lines]) => (
            <>
              <dt>{label}</dt>
              <dd>
                {lines.map((line) => (
                  <p>
                    <Prose text={line} />
                  </p>
                ))}
              </dd>
            </>
          ))}
      </dl>
    </div>
  )
}

function topicsOf(run: Run, view: View): Topic[] {
  const mission = missionFindings(run).find(
    ({ window }) => window === (view.window ?? run.manifest.settings.windows[0]),
  )
  const others: Topic = ['All strategies', [...headlines(run, view.summaries, view.pairs), ...unbeaten(run, view)]]
  if (view.window === undefined)
    return [
      ['Real compactions', [...recordedFinding(run), ...againstThrift(run)]],
      ['Simulated', mission ? [`${mission.verdict} ${mission.cost}`] : []],
      others,
    ]
  if (!mission) return [others]
  return [['', [mission.verdict]], ['Cost', [mission.cost]], ['In detail', mission.more], others]
}

function unbeaten(run: Run, { window }: View): string[] {
  const names = unbeatenArms(run).flatMap((arm) => (arm.window === window ? arm.strategy : []))
  const where = run.manifest.settings.windows.length > 1 ? ', from any window' : ''
  return names.length > 0 ? [`Not clearly beaten on both fidelity and tokens${where}: ${names.join(', ')}.`] : []
}
