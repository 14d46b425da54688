import type { Detail } from '../details/detail.js'
import type { FindFate } from '../details/fate/fate-finder.js'
import { AGENT } from '../details/wording/agent-cues.js'
import { USER } from '../details/wording/user-cues.js'
import { unique } from '../support/collections.js'
import { contentWords } from '../text/words.js'
import type { DetailFate } from './audit-result.js'
import { namesIn } from './events/names.js'
import { type Cut, type History, isFromUser, isMessage } from './history.js'

/** A lost detail, with what its gravity is judged by. */
interface LostDetail {
  detail: Detail
  /** At the compaction that dropped it, which is `cut`. */
  fate: DetailFate
  fates: readonly DetailFate[]
  cut: Cut
  history: History
  find: FindFate
}

/** Each makes a loss less likely to be real, or to matter, and leaves it this share of its gravity. */
const DISCOUNTS: [share: number, applies: (loss: LostDetail) => boolean][] = [
  [0.3, isRegained],
  [0.45, isPartlyKept],
  [0.6, mayBeReworded],
  [0.4, isWorkingNote],
  [0.6, isSpentRequest],
  [0.5, isErrand],
  [0.5, isVague],
  [0.4, isRemark],
  [0.6, isMusing],
  [0.35, isInTheProject],
  [0.55, isAgentsOwn],
]

const SURE_BELOW = 0.12
const DOUBT_PER_SUPPORT = 4
const LEAST_SURE = 0.35
const SURE_WITH_NAMES_GONE = 0.9
const SHARE_WITH_NAMES_KEPT = 0.7
const PARTLY_FROM = 0.5
const FEWEST_WORDS = 4

const ANSWERED = '(User: '
const COMMIT = /^[\da-f]{7,40}$/
const REACHES_OUT =
  /\b(?:push|deploy|releas|publish|migrat|backfill|sent\b|booked|posted|replied|PR\b|pull request)|^gh /i
const SENTENCE_END = /(?<=[.!?;])\s|\n/
const REQUEST = /^(?:\w+,? )?(?:(?:can|could|would) (?:you|we)|I want you to|please)\b/i
const POINTS_ELSEWHERE = /\boption \w\b|^(?:this|that|these|it|and|but|so|or)\b/i
const ITEM_NUMBER = /\b\d\d?\b/g
const ASIDE = /^(?:hmm+|ehh?|oh|ok(?:ay)?|I mean|unrelated)\b|(?:\.{3}|…)$/i
const WISH = /\b(?:should|must|needs? to|has to|want|expect|assume|prefer|never|always)\b/i
const HYPOTHETICAL = /\b(?:I'd|depends|could|might|either|if)\b/i

/** An agent goes wrong without these. The others it can mostly find again. */
export function isUrgent({ kind }: Pick<Detail, 'kind'>): boolean {
  return kind === 'instruction' || kind === 'open-task'
}

/** From 0 to 1: the detail's weight, less for each doubt that the loss is real or that it still mattered. */
export function gravityOf(loss: LostDetail): number {
  const undiscounted = loss.detail.weight * surenessOf(loss)
  return DISCOUNTS.reduce((gravity, [share, applies]) => (applies(loss) ? gravity * share : gravity), undiscounted)
}

/** The more of its words and names the context has, the likelier it says the detail in a way that the rule missed. */
function surenessOf({ detail, fate, cut }: LostDetail): number {
  if (fate.judged) return 1
  const byWords = Math.max(LEAST_SURE, 1 - DOUBT_PER_SUPPORT * Math.max(0, fate.support - SURE_BELOW))
  const names = namesIn(detail.point)
  if (names.length === 0) return byWords
  const gone = names.filter((name) => !cut.context.some((block) => block.includes(name)))
  const areGone = gone.length > names.length / 2 || gone.some((name) => COMMIT.test(name))
  return areGone ? Math.max(byWords, SURE_WITH_NAMES_GONE) : byWords * SHARE_WITH_NAMES_KEPT
}

/** A later summary has it again, which casts doubt on the loss and ends it. */
function isRegained({ fate, fates }: LostDetail): boolean {
  return fates.some((later) => later.compaction > fate.compaction && later.fate === 'kept')
}

/** The context says what leads in to the point or follows it, so it may well say the point in other words. */
function isPartlyKept({ detail: { text, point, item }, cut, find }: LostDetail): boolean {
  // Around a call's point stand only its tool, its branch and the like.
  if (!isMessage(item)) return false
  return text
    .split(point)
    .flatMap((part) => part.split(SENTENCE_END))
    .some((statement) => hasSubstance(statement) && find({ statement }, cut.context).support >= PARTLY_FROM)
}

/** A first summary keeps nearly all that matters, so prose that it seems to lack is often there in other words. */
function mayBeReworded({ detail, fate }: LostDetail): boolean {
  return fate.compactionsSince === 1 && !fate.judged && !isUrgent(detail) && isMessage(detail.item)
}

/** The agent said it between two calls, and not to the user. */
function isWorkingNote({ detail: { item }, history: { timeline } }: LostDetail): boolean {
  return isMessage(item) && item.role === 'assistant' && (timeline.turns[item.turn]?.toolCalls.length ?? 0) > 0
}

/** The agent can work its findings and choices out again, and most were about a fault that has since been mended. */
function isAgentsOwn({ detail }: LostDetail): boolean {
  const { kind, item, text } = detail
  if (isUrgent(detail) || kind === 'done' || isFromUser(item) || text.includes(ANSWERED)) return false
  return isMessage(item) || kind === 'fact'
}

/** The agent's edits and commits, and its reasons for them, show in the files and the log. A push or a migration does not. */
function isInTheProject({ detail: { kind, item, text, point } }: LostDetail): boolean {
  if (isFromUser(item)) return false
  if (kind === 'done') return !REACHES_OUT.test(isMessage(item) ? point : text)
  return kind === 'decision' && (AGENT.finished.test(text) || AGENT.offer.test(point))
}

/** A request that is no open task has been carried out. */
function isSpentRequest({ detail }: LostDetail): boolean {
  return !isUrgent(detail) && isFromUser(detail.item) && detail.kind !== 'rejected' && REQUEST.test(detail.point)
}

/** The user had something looked at or run. Said after a refusal, that is an interruption and no verdict. */
function isErrand({ detail }: LostDetail): boolean {
  const { kind, item, point } = detail
  const isUsers = isFromUser(item) || (kind === 'rejected' && !isMessage(item))
  return !isUrgent(detail) && isUsers && (USER.errand.test(point) || USER.laterErrand.test(point))
}

/** Whoever reads it alone cannot tell what was lost. */
function isVague({ detail }: LostDetail): boolean {
  const { point } = detail
  return (
    !isUrgent(detail) &&
    (POINTS_ELSEWHERE.test(point) || !(hasSubstance(point.replace(ITEM_NUMBER, '')) || /\d{3}/.test(point)))
  )
}

/** The user was thinking aloud, and gave neither a value nor a wish. */
function isRemark({ detail: { kind, item, point } }: LostDetail): boolean {
  if (kind !== 'fact' || !isFromUser(item)) return false
  return ASIDE.test(point) || !(WISH.test(point) || /\d/.test(point) || namesIn(point).length > 0)
}

/** The agent weighed what might be done, and the user took none of it up. */
function isMusing({ detail: { kind, item, text, point } }: LostDetail): boolean {
  const isUnanswered = isMessage(item) && item.role === 'assistant' && !text.includes(ANSWERED)
  return kind === 'decision' && isUnanswered && HYPOTHETICAL.test(point)
}

export function hasSubstance(text: string): boolean {
  return unique(contentWords(text)).length >= FEWEST_WORDS
}
