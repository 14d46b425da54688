import type { Probe } from '../../sessions/session.js'
import type { Random } from '../../support/random.js'

/** A probe that could be asked. */
export interface Candidate {
  probe: Omit<Probe, 'id'>
  /** Names the detail that it asks for. */
  key: string
  /** The sort of value, or of statement, that it asks for. */
  sort: string
  /** The turn after which it is asked. */
  turn: number
  /** The position of the last item before then that holds the answer. */
  lastSeen: number
  /** Higher is better. One point is about one doubling of its age. */
  worth: number
  /** No person would ask its question so. */
  awkward?: boolean
}

const STRETCHES = 8
const REPEAT_COST = { sort: 0.3, stretch: 0.5, evidence: 1.5 }

/** The best candidates, where each pick makes others of its sort, its stretch of the session and its evidence dearer. */
export function pickSpread(
  candidates: readonly Candidate[],
  count: number,
  turns: number,
  random: Random,
): Candidate[] {
  let open = candidates.map((candidate) => ({ candidate, merit: candidate.worth + 2 * random() }))
  const stretchOf = ({ turn }: Candidate): number => Math.floor((turn * STRETCHES) / turns)
  const picked: Candidate[] = []
  while (picked.length < count && open.length > 0) {
    const best = open.reduce((a, b) => (b.merit > a.merit ? b : a)).candidate
    picked.push(best)
    open = open.filter(({ candidate }) => candidate.key !== best.key)
    for (const other of open) {
      if (other.candidate.sort === best.sort) other.merit -= REPEAT_COST.sort
      if (stretchOf(other.candidate) === stretchOf(best)) other.merit -= REPEAT_COST.stretch
      if (other.candidate.probe.evidence[0] === best.probe.evidence[0]) other.merit -= REPEAT_COST.evidence
    }
  }
  return picked
}
