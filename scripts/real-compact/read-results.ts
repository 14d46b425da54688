import { join } from 'node:path'
import { clusterFinder } from '../../src/sessions/shared-history.js'
import { labelOf } from '../../src/store/arm.js'
import { readManifest } from '../../src/store/manifest.js'
import { groupBy } from '../../src/support/collections.js'
import { InputError } from '../../src/support/errors.js'
import { heldOutSessions, type LabelRow, readRows } from './committed-set.js'

/** A line of probes.csv. A cell that does not apply is empty. */
export type Cells = Record<
  'session' | 'probe' | 'strategy' | 'window' | 'status' | 'retained' | 'unprompted' | 'fate' | 'context_tokens',
  string
>

/** A labelled detail, and what each strategy made of it at the real agent's size. */
export interface Result extends LabelRow {
  cluster: string
  heldOut: boolean
  arms: Map<string, Cells>
}

export function readResults(run: string, labels: readonly LabelRow[]): Result[] {
  const keyOf = ({ session, probe }: Pick<Cells, 'session' | 'probe'>): string => `${session} ${probe}`
  const sameSize = readRows<Cells>(join(run, 'probes.csv')).filter(({ window }) => window === '')
  if (sameSize.some(({ status }) => status === 'error')) {
    throw new InputError(`The run in ${run} is incomplete. Delete it and try again.`)
  }
  const heldOut = heldOutSessions(labels)
  const cellsOf = groupBy(sameSize, keyOf)
  const clusterOf = clusterFinder(readManifest(run).sharedHistory)
  return labels.flatMap((label) => {
    const arms = new Map(cellsOf.get(keyOf(label))?.map((cells) => [labelOf(cells), cells]))
    return arms.size > 0
      ? { ...label, cluster: clusterOf(label.session), heldOut: heldOut.has(label.session), arms }
      : []
  })
}
