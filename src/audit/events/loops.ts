import { plural } from '../../text/figures.js'
import type { Cut } from '../history.js'
import type { FoundEvent } from './event.js'

/** A compaction that helps makes room for dozens of turns. */
const MOST_TURNS_BETWEEN = 5
/** Two in a row happen when a user compacts by hand and the agent does too. */
const FEWEST_COMPACTIONS = 3

/** One event for each run of compactions that follow each other with hardly any work between. */
export function findLoops(cuts: readonly Cut[]): FoundEvent[] {
  const runs: Cut[][] = []
  for (const cut of cuts) {
    const run = runs.at(-1)
    const last = run?.at(-1)
    if (run && last && cut.turn - last.turn <= MOST_TURNS_BETWEEN) run.push(cut)
    else runs.push([cut])
  }
  return runs.flatMap((run) => {
    const [first, last] = [run[0], run.at(-1)]
    if (!first || !last || run.length < FEWEST_COMPACTIONS) return []
    return {
      kind: 'loop',
      compaction: first.number,
      text: `${run.length} compactions in ${plural(last.turn - first.turn + 1, 'turn')}`,
      reason: `Compactions ${first.number} to ${last.number} left no room to work.`,
      item: first.past.at(-1),
    }
  })
}
