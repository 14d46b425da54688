import { asQuoted } from '../details/choose-quotes.js'
import { type Detail, LONGEST_DETAIL } from '../details/detail.js'
import { detailsAt } from '../details/details-at.js'
import type { Fate } from '../details/fate/fate.js'
import { type FindFate, fateFinder } from '../details/fate/fate-finder.js'
import { DETAILS_OFFERED, restoredText } from '../details/restored-text.js'
import type { Session } from '../sessions/session.js'
import { DETAILS } from '../settings/command-settings.js'
import { sum } from '../support/collections.js'
import { excerptAround } from '../text/plain-text.js'
import type { CountTokens } from '../text/tokenizer.js'
import type { Held } from '../turns/place-compactions.js'
import type { AuditEvent, AuditedDetail, AuditedSession, DetailFate, Place } from './audit-result.js'
import type { FoundEvent } from './events/event.js'
import { inventionFinder } from './events/invented.js'
import { findLoops } from './events/loops.js'
import { findRedone } from './events/redone.js'
import { findRestated } from './events/restated.js'
import { followDetails, lossOf, type SettleFate, saidAgain, type Trail } from './follow-details.js'
import { gravityOf } from './gravity.js'
import { type Cut, type History, type HistoryItem, isFromUser, isMessage, toHistory } from './history.js'
import { rereadCounter } from './rereads.js'

const LONGEST_OPENING = 140

export interface SessionAuditOptions {
  countTokens: CountTokens
  /** The most details of one compaction. */
  details?: number
  settle?: SettleFate
}

/** What each real compaction of the session lost, and what that cost. The session's probes play no part. */
export async function auditSession(
  session: Session,
  { countTokens, details: limit = DETAILS.default, settle }: SessionAuditOptions,
): Promise<Omit<AuditedSession, 'file'>> {
  const history = toHistory(session, countTokens)
  const { cuts, timeline } = history
  const placeOf = placeFinder(history)
  const find = fateFinder(session.messages.map(({ content }) => content))
  const standing = detailsAt(
    timeline.turns,
    cuts.map(({ next }) => next),
    Math.max(limit, DETAILS_OFFERED),
  )
  const best = ({ number }: Cut, most: number): Detail[] => standing[number - 1]?.slice(0, most) ?? []
  const trails = await followDetails(history, { detailsBefore: (cut) => best(cut, limit), find, settle })
  const inventions = cuts.map(inventionFinder(history))
  const rereadsAround = rereadCounter(history)
  const tokensOf = ({ summary, putBack, items }: Held): number =>
    sum([session.system, summary, putBack].map((text) => (text ? countTokens(text) : 0))) +
    sum(items.map(history.tokensOf))

  const compactions = cuts.map((cut, index) => {
    const { summary } = cut.after
    const rereads = rereadsAround(cut)
    const hookText = summary && restoredText(best(cut, DETAILS_OFFERED), cuts[index - 1]?.next ?? 0)
    return {
      number: cut.number,
      after: placeOf(cut.past.at(-1) as HistoryItem),
      summary,
      tokensBefore: tokensOf(cut.before),
      tokensAfter: summary === undefined ? undefined : tokensOf(cut.after),
      unseenTokens: cut.compaction.unseenTokens,
      historyMissing: inventions[index]?.historyMissing ?? false,
      fates: summary === undefined ? undefined : countFates(trails, cut.number),
      restored:
        hookText === undefined
          ? undefined
          : { losses: lossesIn(hookText, trails, cut.number), tokens: countTokens(hookText) },
      rereadBefore: rereads.before,
      rereadAfter: rereads.after,
    }
  })
  const events = [
    ...findLoops(cuts),
    ...inventions.flatMap(({ events }) => events),
    ...cuts.flatMap((cut) => [...findRedone(history, cut), ...findRestated(history, cut, trails, find)]),
  ].sort((a, b) => a.compaction - b.compaction)
  const opening = timeline.items.find(isFromUser)
  return {
    id: session.id,
    opening: opening && excerptAround(opening.content.trim(), LONGEST_OPENING),
    turns: timeline.turns.length,
    compactions,
    details: trails.map((trail) => ({ ...toDetail(trail, history, find, placeOf), event: eventOf(trail, events) })),
    events: events.map((event) => toEvent(event, placeOf)),
  }
}

type PlaceOf = (item: HistoryItem) => Place

function placeFinder({ session, timeline }: History): PlaceOf {
  const times = session.messages.flatMap(({ at, toolCalls = [] }) => [at, ...toolCalls.map(() => at)])
  return (item) => ({
    id: timeline.ids[item.position] ?? '',
    turn: item.turn + 1,
    by: isMessage(item) ? item.role : 'tool',
    at: times[item.position],
  })
}

function countFates(trails: readonly Trail[], compaction: number): Record<Fate, number> {
  const counts = { kept: 0, unclear: 0, lost: 0 }
  for (const one of trails.flatMap(({ fates }) => fates))
    if (one.counted && one.compaction === compaction) counts[one.fate]++
  return counts
}

/** How many of a compaction's losses the text has word for word. */
function lossesIn(text: string, trails: readonly Trail[], compaction: number): number {
  const isLoss = (one: DetailFate): boolean => one.counted && one.compaction === compaction && one.fate === 'lost'
  return trails.filter(({ detail, fates }) => fates.some(isLoss) && text.includes(asQuoted(detail.point))).length
}

function toDetail(trail: Trail, history: History, find: FindFate, placeOf: PlaceOf): AuditedDetail {
  const { detail, claim, fates } = trail
  const { kind, text, point, weight } = detail
  const audited = { kind, text, point, weight, said: placeOf(detail.item), fates }
  const fate = lossOf(fates)
  const cut = fate && history.cuts[fate.compaction - 1]
  if (!fate || !cut) return audited

  const again = saidAgain(claim, cut, find)
  return {
    ...audited,
    lostIn: cut.number,
    gravity: gravityOf({ detail, fate, fates, cut, history, find }),
    saidAgain: again && { place: placeOf(again.item), passage: again.passage },
  }
}

function eventOf(trail: Trail, events: readonly FoundEvent[]): number | undefined {
  const index = events.findIndex(({ detail, earlier }) =>
    detail ? detail === trail.detail : earlier === trail.detail.item,
  )
  return index < 0 ? undefined : index
}

function toEvent({ kind, compaction, text, reason, item, earlier }: FoundEvent, placeOf: PlaceOf): AuditEvent {
  return {
    kind,
    compaction,
    reason,
    // One character is left for the mark of a cut.
    text: excerptAround(text, LONGEST_DETAIL - 1),
    place: item && placeOf(item),
    earlier: earlier && placeOf(earlier),
  }
}
