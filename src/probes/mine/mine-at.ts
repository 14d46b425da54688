import type { Detail } from '../../details/detail.js'
import { detailsAt } from '../../details/details-at.js'
import type { Probe, Session } from '../../sessions/session.js'
import { sum } from '../../support/collections.js'
import { sha256 } from '../../support/hash.js'
import { seededRandom, shuffled } from '../../support/random.js'
import type { CountTokens } from '../../text/tokenizer.js'
import { contentWords } from '../../text/words.js'
import { isToolCall, sourceOf } from '../../turns/turn.js'
import { freeIds, indexSession, RECENT_TURNS, type SessionIndex, type SessionItem } from '../session-index.js'
import { factCandidate, findTopics, type Topic } from './fact-candidates.js'
import { ownValues } from './find-values.js'
import { neededCandidates } from './needed-candidates.js'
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

export interface Mined {
  probes: Probe[]
  /** The `needed` and `fact` probes before any was left out for its wording. */
  drawn: Probe[]
}

/** What a session has to ask about, whenever it is asked. */
interface Material {
  session: Session
  seed: number
  index: SessionIndex
  needed: Candidate[]
  topics: Topic[]
}

/**
 * Finds `needed`, `fact` and `statement` probes without a model, and never reads a summary. They are asked after the
 * compactions of a replay, or, with no `moments`, after the session's own compactions and along its length.
 */
export function mineAt(
  session: Session,
  moments: readonly Moments[] | undefined,
  { seed, countTokens }: { seed: number; countTokens: CountTokens },
): Mined {
  const index = indexSession(session, countTokens)
  const own = ownValues(index)
  const needed = neededCandidates(index, own, session.system ?? '')
  const material = { session, seed, index, needed, topics: findTopics(index, own) }

  const drawn = moments ? [] : drawValues(material)
  const found = moments
    ? moments.flatMap((ofReplay) => afterReplayedCompactions(material, ofReplay))
    : [...drawn.filter(({ awkward }) => !awkward).map(({ probe }) => probe), ...drawStatements(material)]
  return {
    probes: [...new Map(found.map((probe) => [probe.id, probe])).values()],
    drawn: drawn.map(({ probe }) => probe),
  }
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
 * Stored runs are compared by these probes' ids, which are counted, and the oldest baselines hold nothing else of them.
 * So what this draws from a session must not change: filter it, or mine beside it.
 */
function drawValues({ session, seed, index, needed, topics }: Material): { probe: Probe; awkward?: boolean }[] {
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

const MOST_STATEMENTS_AT_ONCE = 20
const MOST_STATEMENTS_AT_COMPACTIONS = 80
/** Lighter details only fill up a list. */
const LEAST_WEIGHT = 0.3

/** The details that matter, asked where the session resumes after a compaction, and at its end. */
function drawStatements({ session, index }: Material): Probe[] {
  const { turns, items } = index
  const resumptions = resumptionsOf(session, index)
  const positions = [...resumptions.map(({ position }) => position), items.length]
  const standing = detailsAt(turns, positions, Infinity).map((all) =>
    all.filter((detail) => detail.weight >= LEAST_WEIGHT && statesSomething(detail)),
  )
  const ask = (details: readonly Detail[], most: number, after: string | undefined): Probe[] =>
    details
      .slice(0, most)
      .sort((a, b) => a.item.position - b.item.position)
      .map((detail) => statementProbe(detail, after, index))

  const share = Math.min(MOST_STATEMENTS_AT_ONCE, Math.ceil(MOST_STATEMENTS_AT_COMPACTIONS / resumptions.length))
  const resuming = resumptions.map((resumed, place) => ask(standing[place] ?? [], share, index.idOf(resumed)))
  const last = turns.length - 1
  // What the last compaction lost would count as lost twice.
  const asked = new Set(resuming.at(-1)?.map(({ statement }) => statement))
  const older = (standing.at(-1) ?? []).filter(
    ({ item, point }) => !asked.has(point) && (items[item.position]?.turn ?? last) <= last - RECENT_TURNS,
  )
  return [...resuming.flat(), ...ask(older, MOST_STATEMENTS_AT_ONCE, index.endOf(last))]
}

/** The first message after each compaction, in order. */
function resumptionsOf({ compactions = [] }: Session, { items, byId }: SessionIndex): SessionItem[] {
  const found = compactions.flatMap(({ after }) => {
    const last = byId.get(after)
    return (last && items.find((item) => item.position > last.position && !isToolCall(item))) ?? []
  })
  return [...new Set(found)].sort((a, b) => a.position - b.position)
}

const MOST_MOMENTS = 4
const STATEMENTS_AT_A_MOMENT = 60
/** A verdict needs many probes, and statements cost nothing. */
const LEAST_WEIGHT_AT_A_MOMENT = 0.2
const NEEDED_AT_A_MOMENT = 12
/** A reader is paid for each. */
const QUESTIONS_IN_A_SESSION = 24

/** Probes on what each compaction covers, asked as soon after it as it is sure to have happened. */
function afterReplayedCompactions({ session, seed, index, needed, topics }: Material, moments: Moments): Probe[] {
  const turns = turnsToAsk(moments, index)
  const ends = turns.map((turn) => (index.turns[turn]?.items.at(-1)?.position ?? 0) + 1)
  const standing = detailsAt(index.turns, ends, Infinity)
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
    const next = moments.turns.find((later) => later > turn) ?? Infinity
    const across = needed.filter((use) => use.lastSeen < (ends[place] ?? 0) && turn <= use.turn && use.turn < next)
    return [
      // The weightiest stay first, since the gate takes its examples in this order.
      ...details.map((detail) => statementProbe(detail, index.endOf(turn), index)),
      ...pick(facts, Math.ceil(QUESTIONS_IN_A_SESSION / turns.length)),
      ...pick(across, NEEDED_AT_A_MOMENT),
    ]
  })
}

/** What the user said counts however light: no file has it. */
function isWorthAsking(detail: Detail): boolean {
  return (detail.weight >= LEAST_WEIGHT_AT_A_MOMENT || sourceOf(detail.item) === 'user') && statesSomething(detail)
}

const WORDS_OF_A_STATEMENT = 5

/** No summary should be blamed for dropping "carry on, please", or a question that was answered. */
function statesSomething({ kind, point }: Detail): boolean {
  if (kind !== 'fact' && kind !== 'decision') return true
  if (kind === 'fact' && /[?？]$/.test(point)) return false
  return /[\d`]/.test(point) || contentWords(point).length >= WORDS_OF_A_STATEMENT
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

function statementProbe(
  { kind, point: statement, item }: Detail,
  after: string | undefined,
  index: SessionIndex,
): Probe {
  return withContentId({ kind, statement, answers: [], evidence: [index.idOf(item)], after, origin: 'mined' })
}

/** Two runs are compared by ids, so an id has to mean the same probe whatever else is mined. */
function withContentId(probe: Omit<Probe, 'id'>): Probe {
  const { kind, statement, question, answers, evidence, after } = probe
  const content = JSON.stringify([statement ?? [question, answers], evidence, after])
  return { id: `${kind}-${sha256(content).slice(0, 8)}`, ...probe }
}
