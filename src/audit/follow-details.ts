import type { Detail } from '../details/detail.js'
import type { Fate, FateFinding, StatementClaim } from '../details/fate/fate.js'
import type { FindFate } from '../details/fate/fate-finder.js'
import type { DetailFate } from './audit-result.js'
import { hasSubstance, isUrgent } from './gravity.js'
import { type Cut, type History, type HistoryItem, isMessage } from './history.js'

/** A detail, and what each compaction made of it. */
export interface Trail {
  detail: Detail
  claim: StatementClaim
  fates: DetailFate[]
}

/** Asks a model whether a context says a detail. Undefined when that stays unclear. */
export type SettleFate = (claim: StatementClaim, blocks: readonly string[]) => Promise<Fate | undefined>

const NARROW_FROM = 0.2
const MUCH_FROM = 0.4
const LESSER_BELOW = 0.5

interface FollowOptions {
  detailsBefore(cut: Cut): readonly Detail[]
  find: FindFate
  settle?: SettleFate
}

/** Looks for each compaction's details in every compaction from where it was said. */
export async function followDetails(
  history: History,
  { detailsBefore, find, settle }: FollowOptions,
): Promise<Trail[]> {
  const readable = history.cuts.filter(({ after }) => after.summary !== undefined)
  const picked = [...pickDetails(readable, detailsBefore)].sort(([a], [b]) => a.item.position - b.item.position)

  const follow = async (detail: Detail, countedIn: readonly Cut[]): Promise<Trail> => {
    const claim = { statement: detail.point }
    const since = history.cuts.filter(({ next }) => detail.item.position < next)
    const fates: DetailFate[] = []
    for (const [index, cut] of since.entries()) {
      if (!readable.includes(cut)) continue
      const { context } = cut
      const isVerbatim = cut.after.items.includes(detail.item)
      const found = isVerbatim
        ? { fate: 'kept' as const, support: 1, passage: detail.point }
        : withSecondLook(find(claim, context), { detail, context, isFirst: index === 0 }, find)
      const counted = countedIn.includes(cut)
      const settled = found.fate === 'unclear' && counted ? await settle?.(claim, context) : undefined
      const verdict = settled && { fate: settled, judged: true }
      fates.push({ ...found, ...verdict, compaction: cut.number, compactionsSince: index + 1, counted })
      // Later on it was withdrawn, finished or outranked.
      if (cut === countedIn.at(-1)) break
    }
    return { detail, claim, fates }
  }
  return Promise.all(picked.map(([detail, countedIn]) => follow(detail, countedIn)))
}

/** A loss is unclear where much of the detail's point stands in the context, and something else speaks against it. */
function withSecondLook(
  found: FateFinding,
  { detail, context, isFirst }: { detail: Detail; context: readonly string[]; isFirst: boolean },
  find: FindFate,
): FateFinding {
  if (found.fate !== 'lost' || found.support < NARROW_FROM || isUrgent(detail)) return found
  // A first summary had it in other words as often as not. With more support, or few words, the context contradicts it.
  if (isFirst && detail.weight < LESSER_BELOW && found.support < MUCH_FROM && hasSubstance(detail.point))
    return { ...found, fate: 'unclear' }
  if (detail.text === detail.point) return found
  // A finding shows the whole text, so its reader would see that much of it is kept.
  const whole = find({ statement: detail.text }, context)
  return whole.fate !== 'lost' && whole.support >= MUCH_FROM ? { ...whole, fate: 'unclear' } : found
}

/** Each detail that is among the best before some compaction, with those compactions. */
function pickDetails(cuts: readonly Cut[], detailsBefore: FollowOptions['detailsBefore']): Map<Detail, Cut[]> {
  const picked = new Map<string, { detail: Detail; cuts: Cut[] }>()
  for (const cut of cuts) {
    for (const detail of detailsBefore(cut)) {
      const key = `${detail.item.position} ${detail.point}`
      picked.set(key, { detail, cuts: [...(picked.get(key)?.cuts ?? []), cut] })
    }
  }
  return new Map([...picked.values()].map(({ detail, cuts }) => [detail, cuts]))
}

/** The compaction to blame: the first that lost it and after which no summary had it, or else the first that lost it. */
export function lossOf(fates: readonly DetailFate[]): DetailFate | undefined {
  const isLost = ({ fate }: DetailFate): boolean => fate === 'lost'
  if (!fates.some((one) => one.counted && isLost(one))) return undefined
  return fates.slice(fates.findLastIndex(({ fate }) => fate === 'kept') + 1).find(isLost) ?? fates.find(isLost)
}

/** The first message that says the claim again before the next compaction, with its words for it. */
export function saidAgain(
  claim: StatementClaim,
  { following }: Cut,
  find: FindFate,
): { item: HistoryItem; passage: string } | undefined {
  const messages = following.filter(isMessage)
  // One search of them all is quicker, and mostly finds nothing.
  if (
    find(
      claim,
      messages.map(({ content }) => content),
    ).fate !== 'kept'
  )
    return undefined
  for (const item of messages) {
    const { fate, passage = '' } = find(claim, [item.content])
    if (fate === 'kept') return { item, passage }
  }
  return undefined
}
