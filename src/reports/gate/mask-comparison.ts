import type { Comparison, ProbeChange } from '../../gate/verdict/comparison.js'
import type { Shared } from '../../store/for-sharing.js'
import { unique } from '../../support/collections.js'

/** A comparison without the secrets of one of its runs. */
export function maskComparison(comparison: Comparison, { run, secrets, warning }: Shared): Comparison {
  if (secrets.isEmpty) return comparison
  const probesOf = new Map(run.sessions.map(({ session, probes }) => [session, probes]))
  const maskChange = (change: ProbeChange): ProbeChange => {
    const info = probesOf.get(change.session)?.find(({ id }) => id === change.probe)
    if (!info) return change
    return { ...change, expected: change.expected && info.answers, statement: change.statement && info.statement }
  }
  return secrets.maskAll({
    ...comparison,
    arms: comparison.arms.map((arm) => ({
      ...arm,
      lost: arm.lost.map(maskChange),
      gained: arm.gained.map(maskChange),
    })),
    caveats: unique([...comparison.caveats, ...(warning ? [warning] : [])]),
  })
}
