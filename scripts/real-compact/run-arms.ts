import { runPlans } from '../../src/api/bench.js'
import { planRun } from '../../src/run/plan-run.js'
import type { Session } from '../../src/sessions/session.js'
import { budgetOf } from '../../src/store/arm.js'
import { RECORDED } from '../../src/strategies/built-in/recorded.js'
import { InputError } from '../../src/support/errors.js'
import type { LabelledSession } from '../audit-accuracy/labels.js'

export const RIVALS = ['thrift', 'naive', 'ranked', 'steady']

/** The agent then has its summary and no more, which is what the labels judge, and the others get just as much room. */
export function atCompaction({ session, labels }: LabelledSession): Session {
  const probes = labels.map(({ probe, compaction }) => ({
    ...probe,
    after: session.compactions?.[compaction - 1]?.after,
  }))
  return { ...session, probes }
}

/** `bench` with `recorded` and its rivals at its size, less the arms at a fixed window, which take most of the time. */
export async function runArms(sessions: Session[], out: string): Promise<void> {
  const plan = await planRun({ sessions, strategies: [RECORDED, ...RIVALS], out, jobs: 1, onWarning: console.warn })
  const arms = plan.manifest.arms.filter((arm) => budgetOf(arm).kind !== 'window')
  const [run] = await runPlans([{ ...plan, manifest: { ...plan.manifest, arms } }])
  if (!run?.complete) throw new InputError(`The run in ${out} is incomplete. Delete it and try again.`)
}
