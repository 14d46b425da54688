import type { ProbeRow } from '../store/load-run.js'

const BY_FATE = { kept: 1, unclear: 0.5, lost: 0 }

/** A probe's fate as a figure, in which a half is a detail that may be there in other words. */
export function stillSaid({ fate, mayBeParaphrased, group, retained }: ProbeRow): number | undefined {
  if (!fate) return undefined
  // The agent only has to find a value that it goes on to use, so a list of names will do.
  if (group === 'needed' && retained) return BY_FATE.kept
  return BY_FATE[fate === 'unclear' && mayBeParaphrased === false ? 'lost' : fate]
}
