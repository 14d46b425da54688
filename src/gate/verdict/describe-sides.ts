import { changedSettings } from '../../settings/run-settings.js'
import { unseenRate } from '../../stats/shares.js'
import { armName, hundredths, plural } from '../../text/figures.js'
import { CONFIDENCE } from '../defaults.js'
import type { Conditions } from '../scorecard.js'
import type { ArmComparison, Limits } from './comparison.js'

/** What differs between two comparable sides, a sentence each. */
export function describeChanges(before: Conditions, after: Conditions): string[] {
  const strategies = after.settings.strategies.flatMap(({ label, use, parameters, sourceHash }) => {
    const was = before.settings.strategies.find((one) => one.label === label)
    if (!was) return []
    const changes = [
      ...(was.sourceHash && sourceHash ? [] : changedSettings({ use: was.use }, { use })),
      ...(was.sourceHash === sourceHash ? [] : ["its plugin's source changed"]),
      ...changedSettings(was.parameters, parameters),
    ]
    return changes.length > 0 ? `The strategy ${label}: ${changes.join('; ')}.` : []
  })
  return [...(before.prompt === after.prompt ? [] : ['The compaction prompt changed.']), ...strategies]
}

/** What a reader of one arm's verdict has to know. */
export function armCaveats(arm: ArmComparison, { margin }: Limits, repeats: number, deterministic: boolean): string[] {
  const results = (arm.difference?.probes ?? 0) * repeats
  const unseen = unseenRate(results, CONFIDENCE)
  const thin = !deterministic && arm.verdict === 'pass' && arm.difference?.standardError === 0 && unseen > margin
  return [
    arm.unpaired > 0 && `For ${armName(arm)}, ${plural(arm.unpaired, 'probe')} scored on one side only went uncounted.`,
    thin &&
      `For ${armName(arm)} nothing varied, so the interval has no width; but ${plural(results, 'result')} could miss a loss of ${hundredths(unseen)} points. Add probes.`,
  ].filter((note) => typeof note === 'string')
}
