import { EXTRACTIVE } from '../../models/extractive/extractive.js'
import type { ModelRole } from '../../models/model.js'
import { addCharges } from '../../store/add-charges.js'
import type { Run } from '../../store/load-run.js'
import type { Charge } from '../../store/records.js'

export interface ModelUsage {
  role: ModelRole
  model: string
  /** The calls behind the results, over all repeats, whether they were sent or came from the cache. */
  used: Charge
  /** The calls that this run paid for, those that gave no usable reply included. */
  paid: Charge
}

export function modelUsage({ manifest, replays, rows, verdicts, spend }: Run): ModelUsage[] {
  const { summarizer, reader, judges, probeWriter } = manifest.settings
  const usageOf = (role: ModelRole, model: string | undefined, charges?: (Charge | undefined)[]): ModelUsage[] => {
    if (!model || model === EXTRACTIVE) return []
    const paid = addCharges(spend.filter((one) => one.role === role && one.model === model))
    return [{ role, model, paid, used: charges ? addCharges(charges.filter((charge) => charge !== undefined)) : paid }]
  }
  const summaries = replays.flatMap((replay) => [replay.summarizer, replay.summarizerForProbes])
  const replies = rows.map((row) => row.reader)
  const judged = [...verdicts, ...rows.flatMap((row) => row.fateVerdicts ?? [])]
  const verdictsOf = (judge: string) => judged.filter((one) => one.judge === judge).map(({ charge }) => charge)
  return [
    ...usageOf('summarizer', summarizer, summaries),
    ...usageOf('reader', reader, replies),
    ...judges.flatMap((judge) => usageOf('judge', judge, verdictsOf(judge))),
    ...usageOf('probe-writer', probeWriter),
  ]
}
