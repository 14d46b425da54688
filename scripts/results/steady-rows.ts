import { type Measures, measuresOf, rowsByArm } from '../../src/scoring/summarize-run.js'
import { count, share, UNKNOWN } from '../../src/text/figures.js'
import { scratchRun } from './scratch-run.js'
import type { Data } from './steady-data.js'

const SHARES = ['retained', 'unprompted', 'needed', 'evidenceKept'] as const
export const HEADINGS = [
  'Data',
  'Window',
  'Questions',
  '`retained`',
  '`unprompted`',
  '`needed`',
  '`evidence_kept`',
  'Cached cost',
]

/** A row for each part and window: `steady`'s figures, with `ranked`'s in brackets. */
export async function compared({ sessions, windows, parts }: Data): Promise<string[][]> {
  // Statements take most of the time to judge, and no column here is about them.
  const asked = sessions.map((session) => ({ ...session, probes: session.probes?.filter((probe) => !probe.statement) }))
  const run = await scratchRun({ sessions: asked, windows, strategies: ['steady', 'ranked'], promptCacheTtl: 'never' })
  return windows.flatMap((window) =>
    parts.map(({ name, has }) => {
      const [ours, theirs] = rowsByArm(run)
        .filter((arm) => arm.window === window)
        .map(({ rows, replays }): Measures => {
          const own = rows.filter(({ session, probe }) => has(session, probe))
          return measuresOf(
            run,
            own,
            replays.filter(({ session }) => has(session)),
          )
        })
      const shares = SHARES.map((metric) =>
        ours?.[metric] ? `${share(ours[metric].mean)} (${share(theirs?.[metric]?.mean)})` : UNKNOWN,
      )
      const cost = (ours?.cachedReplayTokens ?? Number.NaN) / (theirs?.cachedReplayTokens ?? Number.NaN)
      return [name, count(window), count(ours?.retained?.probes), ...shares, `${cost.toFixed(3)} ×`]
    }),
  )
}
