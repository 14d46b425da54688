import type { Probe, Session } from '../../sessions/session.js'
import { seededRandom, shuffled } from '../../support/random.js'
import { freeIds } from '../free-ids.js'
import { RECENT_TURNS, type SessionIndex } from '../session-index.js'
import { factCandidate, findTopics } from './fact-candidates.js'
import { neededCandidates } from './needed-candidates.js'
import { ownValues } from './own-values.js'
import { type Candidate, pickSpread } from './pick-spread.js'
import { resumptionsOf } from './resumptions.js'

export interface ValueProbe extends Pick<Candidate, 'awkward'> {
  probe: Probe
}

const MOST_PROBES = 80
const FEWEST_WANTED = 36
/** How many turns are tried for a fact, since its answer may be in recent view at any one. */
const MOST_DRAWS = 4
const MOST_ELSEWHERE = 48
const MOST_AT_ONE_COMPACTION = 18
const MOST_AT_ALL_COMPACTIONS = 54
const MOST_COMPACTIONS = 9
/** How many turns count as just after a compaction. */
const AFTERMATH_TURNS = 40

/**
 * Finds `needed` and `fact` probes. Runs and baselines of format version 1 hold only the ids and a hash of these, so
 * what this gives for a session must never change: filter it, or mine beside it.
 */
export function mineValues(session: Session, index: SessionIndex, seed: number): ValueProbe[] {
  const own = ownValues(index)
  const needed = neededCandidates(index, own, session.system ?? '')
  const topics = findTopics(index, own)
  const random = seededRandom('mine', seed, session.id)
  const turns = index.turns.length

  const picked: Candidate[] = []
  /** Half of each kind; where one runs short, the other fills in. */
  const pick = (count: number, ...kinds: [Candidate[], Candidate[]]): void => {
    const [uses = [], facts = []] = kinds.map((candidates) => {
      const isFresh = ({ key, probe }: Candidate): boolean =>
        !picked.some((other) => other.key === key && other.probe.kind === probe.kind)
      return pickSpread(candidates.filter(isFresh), count, turns, random)
    })
    const useCount = Math.min(uses.length, Math.max(Math.ceil(count / 2), count - facts.length))
    picked.push(...uses.slice(0, useCount), ...facts.slice(0, count - useCount))
  }

  const resumptions = resumptionsOf(session, index)
  const probed = shuffled(resumptions, random).slice(0, MOST_COMPACTIONS)
  for (const resumed of resumptions.filter((one) => probed.includes(one))) {
    const next = resumptions.find(({ position }) => position > resumed.position)
    const end = Math.min(resumed.turn + AFTERMATH_TURNS, next ? next.turn - 1 : turns)
    const isAcross = ({ turn, lastSeen }: Candidate): boolean =>
      lastSeen < resumed.position && turn >= resumed.turn && turn < end
    const facts = topics
      .flatMap((topic) => factCandidate(topic, resumed.turn, index) ?? [])
      .filter(({ lastSeen }) => lastSeen < resumed.position)
      .map((fact) => ({ ...fact, probe: { ...fact.probe, after: index.idOf(resumed) } }))
    const share = Math.min(MOST_AT_ONE_COMPACTION, Math.floor(MOST_AT_ALL_COMPACTIONS / probed.length))
    pick(share, needed.filter(isAcross), facts)
  }

  const facts = topics.flatMap((topic) => {
    const earliest = (topic[0]?.item.turn ?? 0) + RECENT_TURNS
    for (let draw = 0; draw < MOST_DRAWS && earliest < turns; draw++) {
      // The root leans toward late turns, where there has been time to forget.
      const fact = factCandidate(topic, earliest + Math.floor(Math.sqrt(random()) * (turns - earliest)), index)
      if (fact) return [fact]
    }
    return []
  })
  pick(Math.min(MOST_ELSEWHERE, MOST_PROBES - picked.length), needed, facts)

  // Where details are few, one that was needed again, at another moment, is asked for again.
  let again = needed.filter((candidate) => !picked.includes(candidate))
  while (picked.length < FEWEST_WANTED && again.length > 0) {
    picked.push(...pickSpread(again, FEWEST_WANTED - picked.length, turns, random))
    again = again.filter((candidate) => !picked.includes(candidate))
  }

  const nextId = freeIds(session)
  return picked
    .sort((a, b) => a.turn - b.turn)
    .map(({ probe, awkward }) => ({ probe: { id: nextId(probe.kind), ...probe, origin: 'mined' }, awkward }))
}
