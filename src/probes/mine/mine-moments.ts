import type { Detail } from '../../details/detail.js'
import { detailsAt } from '../../details/details-at.js'
import { secretsOf } from '../../privacy/known-secrets.js'
import type { Probe, Session } from '../../sessions/session.js'
import { sum } from '../../support/collections.js'
import { seededRandom } from '../../support/random.js'
import { sourceOf } from '../../turns/turn.js'
import { indexSession, type SessionIndex } from '../session-index.js'
import { withContentId } from './content-id.js'
import { factCandidate, findTopics } from './fact-candidates.js'
import { type MineOptions, withoutSecrets } from './mine-probes.js'
import { statementProbes } from './mine-statements.js'
import { neededCandidates } from './needed-candidates.js'
import { ownValues } from './own-values.js'
import { type Candidate, pickSpread } from './pick-spread.js'

/** When one strategy summarized a session, in a replay with no model. */
export interface Moments {
  /** The turns after which it did, in order. */
  turns: readonly number[]
  /** About the size of a summary. A model's is longer or shorter, so its later compactions come that much sooner or later. */
  summaryTokens: number
  /** About how much of the newest history it keeps word for word. */
  keptTokens: number
}

const MOST_MOMENTS = 4
const STATEMENTS_AT_A_MOMENT = 60
const LEAST_WEIGHT = 0.2
const NEEDED_AT_A_MOMENT = 12
/** A reader is paid for each. */
const QUESTIONS_IN_A_SESSION = 24

/** Probes on what each compaction covers, asked as soon after it as it is sure to have happened. */
export function mineMoments(session: Session, all: readonly Moments[], { seed, countTokens }: MineOptions): Probe[] {
  const index = indexSession(session, countTokens)
  const own = ownValues(index)
  const topics = findTopics(index, own)
  const uses = neededCandidates(index, own, session.system ?? '')

  const probes = all.flatMap((moments) => {
    const turns = turnsToAsk(moments, index)
    const ends = turns.map((turn) => (index.turns[turn]?.items.at(-1)?.position ?? 0) + 1)
    const standing = detailsAt(index.turns, ends, Number.POSITIVE_INFINITY)
    return turns.flatMap((turn, place) => {
      const random = seededRandom('moment', seed, session.id, turn)
      /** What is still there word for word tells nothing of a summary. */
      const pick = (candidates: readonly Candidate[], most: number): Probe[] => {
        const isOld = ({ key }: Candidate): boolean => {
          const last = index.mentions(key).findLast((item) => item.turn <= turn)
          return !last || index.tokensSince(last, turn) > moments.keptTokens
        }
        const picked = pickSpread(candidates.filter(isOld), most, index.turns.length, random)
        return picked.map(({ probe }) => withContentId({ ...probe, origin: 'mined' }))
      }
      const details = standing[place]?.filter(isWorthAsking).slice(0, STATEMENTS_AT_A_MOMENT) ?? []
      const facts = topics.flatMap((topic) => factCandidate(topic, turn, index) ?? []).filter(({ awkward }) => !awkward)
      const next = moments.turns.find((later) => later > turn) ?? Number.POSITIVE_INFINITY
      const across = uses.filter((use) => use.lastSeen < (ends[place] ?? 0) && turn <= use.turn && use.turn < next)
      return [
        // The weightiest stay first, since the gate takes its examples in this order.
        ...details.flatMap((detail) => statementProbes(index, [detail], 1, index.endOf(turn))),
        ...pick(facts, Math.ceil(QUESTIONS_IN_A_SESSION / turns.length)),
        ...pick(across, NEEDED_AT_A_MOMENT),
      ]
    })
  })
  return withoutSecrets([...new Map(probes.map((probe) => [probe.id, probe])).values()], secretsOf(session))
}

/** A verdict needs many probes, and statements cost nothing. What the user said counts however light: no file has it. */
function isWorthAsking({ weight, item }: Detail): boolean {
  return weight >= LEAST_WEIGHT || sourceOf(item) === 'user'
}

/** The first two compactions, since a summary of a summary loses most, and others spread up to the last. */
function turnsToAsk({ turns, summaryTokens }: Moments, index: SessionIndex): number[] {
  const later = turns.length - 2
  const spread = Array.from(
    { length: MOST_MOMENTS - 2 },
    (_, step) => 1 + Math.ceil((later * (step + 1)) / (MOST_MOMENTS - 2)),
  )
  return turns.flatMap((turn, place) => {
    if (place > 1 && !spread.includes(place)) return []
    const last = Math.floor((turn + (turns[place + 1] ?? 2 * index.turns.length)) / 2)
    let asked = turn
    for (let drift = place * summaryTokens; drift > 0 && asked < Math.min(last, index.turns.length - 1); asked++) {
      drift -= sum(index.turns[asked + 1]?.items.map(({ tokens }) => tokens) ?? [])
    }
    return asked
  })
}
