import type { Detail } from '../details/detail.js'
import { unique } from '../support/collections.js'
import { contentWords } from '../text/content-words.js'
import type { DetailFate } from './audit-result.js'
import { namesIn } from './events/names.js'
import { type Cut, type History, isFromUser, isMessage } from './history.js'

/** A lost detail, with what its gravity is judged by. */
interface Case {
  detail: Detail
  /** At the compaction that dropped it. */
  fate: DetailFate
  fates: readonly DetailFate[]
  cut: Cut
  history: History
}

const REQUEST = /^(?:\w+,? )?(?:(?:can|could|would) (?:you|we)|I want you to|please)\b/i
const POINTS_ELSEWHERE = /\boption \w\b|^(?:this|that|these|it|and|but|so|or)\b/i
const ASIDE = /^(?:hmm+|ehh?|oh|ok(?:ay)?|I mean|unrelated)\b|(?:\.{3}|…)$/i
const WISH = /\b(?:should|must|needs? to|has to|want|expect|assume|prefer|only|never|always)\b/i
const FEWEST_WORDS = 4

/** Each makes a loss less likely to be real, or to matter, and leaves it this share of its gravity. */
const DISCOUNTS: { share: number; applies(one: Case): boolean }[] = [
  // A later summary has it again, which casts doubt on the loss and ends it.
  {
    share: 0.3,
    applies: ({ fate, fates }) => fates.some((one) => one.compaction > fate.compaction && one.fate === 'kept'),
  },
  { share: 0.4, applies: isWorkingNote },
  // A request that is no open task has been carried out.
  { share: 0.5, applies: ({ detail }) => !isUrgent(detail) && isFromUser(detail.item) && REQUEST.test(detail.point) },
  // Whoever reads it alone cannot tell what was lost.
  { share: 0.5, applies: ({ detail }) => !isUrgent(detail) && isVague(detail.point) },
  // A finding can be made again, and most were about a fault that has since been mended.
  { share: 0.7, applies: ({ detail }) => detail.kind === 'fact' && !isFromUser(detail.item) },
  { share: 0.4, applies: ({ detail }) => detail.kind === 'fact' && isFromUser(detail.item) && isRemark(detail.point) },
]

/** The more of a detail's words the context has, the likelier it says the detail in a way that the rule missed. */
const SURE_BELOW = 0.12
const LEAST_SURE = 0.35
/** A first summary keeps nearly all that matters, so a loss there is more often a rewording. */
const DOUBT_PER_SUPPORT = { first: 4, later: 2.5 }
/** Anyone can check that a name is gone. */
const SURE_WITH_NAME_GONE = 0.8

/** An agent goes wrong without these. The others it can mostly find again. */
export function isUrgent({ kind }: Pick<Detail, 'kind'>): boolean {
  return kind === 'instruction' || kind === 'open-task'
}

/** From 0 to 1: the detail's weight, less for each doubt that the loss is real or that it still mattered. */
export function gravityOf(one: Case): number {
  const discounts = DISCOUNTS.filter(({ applies }) => applies(one))
  return discounts.reduce((gravity, { share }) => gravity * share, one.detail.weight * surenessOf(one))
}

function surenessOf({ detail, fate, cut }: Case): number {
  if (fate.judged) return 1
  const byWords =
    1 - DOUBT_PER_SUPPORT[fate.compactionsSince === 1 ? 'first' : 'later'] * Math.max(0, fate.support - SURE_BELOW)
  const isNameGone = namesIn(detail.point).some((name) => !cut.context.some((block) => block.includes(name)))
  return Math.max(byWords, isNameGone ? SURE_WITH_NAME_GONE : LEAST_SURE)
}

/** The agent said it between two calls, and not to the user. */
function isWorkingNote({ detail: { item }, history: { timeline } }: Case): boolean {
  if (!isMessage(item) || item.role !== 'assistant') return false
  return (timeline.turns[item.turn]?.toolCalls.length ?? 0) > 0
}

function isVague(point: string): boolean {
  return POINTS_ELSEWHERE.test(point) || (unique(contentWords(point)).length < FEWEST_WORDS && !/\d/.test(point))
}

/** The user was thinking aloud, and gave neither a value nor a wish. */
function isRemark(point: string): boolean {
  return ASIDE.test(point) || !(WISH.test(point) || /\d/.test(point) || namesIn(point).length > 0)
}
