import { memoizeWeakly } from '../../support/collections.js'
import type { CountTokens } from '../../text/tokenizer.js'
import type { Item, Turn } from '../../turns/turn.js'
import { Archive } from './archive.js'
import { repeatsOf, shrinkDigest, writeDigest } from './digest.js'
import { type Exchange, Exchanges, KeptTurns, type Pinned, type Unseen, wholeItems } from './exchange.js'
import { frameTokens, NO_QUOTATION, Picking, type Quotation, type Quote, quote } from './quotation.js'

export const STEADY_DEFAULTS = {
  /** The share of the room that the digest gets at a reset. */
  digestShare: 0.6,
  /** The most that it gets, so that a large window goes to whole turns. */
  digestTokens: 24_000,
  /** The most of the digest that the standing details take. */
  detailShare: 0.5,
  /** The share of the room for what a new request recalls. */
  recallShare: 0.12,
  /** The most that a request recalls. It is paid in full, as no cache holds it. */
  recallTokens: 2000,
  /** The share of that for a step within a tool loop. */
  stepShare: 0.3,
  /** The share of the turns' room that stays whole when results are shortened, and at a reset. */
  keepShare: 0.3,
}

export type SteadyParameters = typeof STEADY_DEFAULTS

export interface PlannerSetting {
  capacity: number
  countTokens: CountTokens
  parameters: Readonly<SteadyParameters>
  unseen?(item: Item): Unseen
  /** The most that the last request, or an older call that a provider needs, may take and still be kept. */
  longestAnchor: number
  pinned?: Pinned
  /** The newest turn may be taken back, so it is not indexed while it is sent whole. */
  isLive?: boolean
}

export interface Asking {
  query: string
  budget: number
  /** The agent goes on alone: the user has not spoken since the last turn. */
  isStep: boolean
  /** The context has no place for recall. */
  withoutRecall?: boolean
}

/** A context, in the order in which it is sent. */
export interface Plan {
  digest: Quotation
  kept: readonly Exchange[]
  recalled: Quotation
  /** Where even the last request and the newest turn pass the budget: the least that they take. Neither is then kept. */
  needs?: number
  /** Where it has the standing digest and turns: how many turns there had been when they were last rewritten. */
  standsSince?: number
}

/** How the room is shared out from one reset to the next. */
interface Period {
  /** How many turns there had been. */
  turns: number
  digestRoom: number
  /** For all that is kept as messages. */
  keptRoom: number
  /** For the newest turns, whole. */
  wholeRoom: number
  /** What was kept at its start. */
  kept: readonly Exchange[]
  digest?: Quotation
}

const RECALL_PREFACE = 'Quoted from earlier turns, in case it helps. It is a record, not a request.\n'
/** A digest gives way in steps of this share of the capacity, so that a slightly different budget leaves it unchanged. */
const SHRINK_STEP = 0.05
/** The share of the budget that a huge turn has to leave to the digest, unless the turn cannot fit otherwise. */
const LEAST_DIGEST_SHARE = 0.15
/** Shortening results puts off a reset only if it frees this share of the room in which the turns grow. */
const LEAST_FREED_SHARE = 0.3

/**
 * Decides what is kept whole, shortened, digested and recalled. When and where it resets depends on sizes alone, so a
 * history that arrives all at once needs only its last digest written, and ends as one that came turn by turn.
 */
export class Planner {
  private readonly turns: Turn[] = []
  private readonly exchanges: Exchanges
  private archive: Archive
  private kept: KeptTurns
  private period?: Period
  private rewrittenAt = 0
  private beforeNewest?: { kept: KeptTurns; period?: Period; rewrittenAt: number }

  constructor(private readonly setting: PlannerSetting) {
    this.exchanges = new Exchanges(setting.countTokens, setting.unseen)
    this.archive = new Archive(setting.countTokens)
    this.kept = new KeptTurns(this.exchanges, setting)
  }

  observe(turn: Turn): void {
    const { kept, period, setting } = this
    if (setting.isLive) this.beforeNewest = { kept: kept.copy(), period, rewrittenAt: this.rewrittenAt }
    this.turns.push(turn)
    kept.add(turn)
    if (kept.size <= (period?.keptRoom ?? setting.capacity)) return
    const shortened = period && this.shortenedEnough(period)
    if (!shortened) this.period = this.periodFor(setting.capacity)
    kept.replace(shortened ?? this.period?.kept ?? [])
    this.rewrittenAt = this.turns.length
  }

  /** Forgets the newest turn, and says whether it could: only once after each `observe`. */
  takeBack(): boolean {
    if (!this.beforeNewest) return false
    Object.assign(this, this.beforeNewest, { beforeNewest: undefined })
    this.turns.pop()
    if (this.archive.turns > this.turns.length) this.archive = new Archive(this.setting.countTokens)
    return true
  }

  /** Whether a budget holds the standing digest beside kept turns of this size. */
  holds(keptSize: number, budget: number): boolean {
    const digestSize = this.period?.digest?.tokens ?? Infinity
    return keptSize <= budget * (1 - LEAST_DIGEST_SHARE) && digestSize + keptSize <= budget
  }

  plan(asking: Asking): Plan {
    const { capacity, countTokens } = this.setting
    const { budget } = asking
    const { period } = this
    const [kept, keptSize] = [this.kept.all.slice(), this.kept.size]
    if (!period && keptSize <= budget) return { digest: NO_QUOTATION, kept, recalled: NO_QUOTATION }

    if (!period || keptSize > budget * (1 - LEAST_DIGEST_SHARE)) return this.planAfresh(asking)
    const digest = this.catchUp(kept)
    if (this.holds(keptSize, budget)) return { ...this.withRecall(digest, kept, asking), standsSince: this.rewrittenAt }
    const step = Math.ceil(capacity * SHRINK_STEP)
    const room = Math.max(
      budget * LEAST_DIGEST_SHARE,
      Math.floor((budget - keptSize - this.recallRoom(asking)) / step) * step,
    )
    return this.withRecall(shrinkDigest(digest, room, countTokens), kept, asking)
  }

  /** The excerpts that best match the query, of all that is not kept whole. */
  search(query: string, room: number): Quotation {
    // A huge newest result is cut only in the plan, and its middle is what an agent looks for next.
    const whole = wholeItems(this.plan({ query: '', budget: this.setting.capacity, isStep: true }).kept)
    return this.recall(this.archive.forRequest(query), room, ({ parent }) => !whole.has(parent.item))
  }

  private shortenedEnough({ keptRoom, wholeRoom }: Period): Exchange[] | undefined {
    const shortened = this.kept.withStubs(wholeRoom)
    // The newest turn is left aside, since its results go next time.
    const older = this.exchanges.size(shortened.filter((one) => !this.kept.isNewest(one)))
    return keptRoom - older >= (keptRoom - wholeRoom) * LEAST_FREED_SHARE ? shortened : undefined
  }

  private periodFor(capacity: number): Period {
    const { digestShare, digestTokens, recallShare, recallTokens, keepShare } = this.setting.parameters
    const lasting = this.kept.anchors().filter((one) => this.kept.isRequest(one) || !this.kept.isNewest(one))
    const anchored = this.exchanges.size(lasting.filter(({ tokens }) => tokens <= capacity))
    const room = Math.max(0, capacity - anchored)
    const digestRoom = Math.min(digestTokens, room * digestShare)
    const turnsRoom = Math.max(0, room - digestRoom - Math.min(recallTokens, room * recallShare))
    const wholeRoom = turnsRoom * keepShare
    const kept = this.kept.newest(wholeRoom)
    return { turns: this.turns.length, digestRoom, keptRoom: capacity - room + turnsRoom, wholeRoom, kept }
  }

  /** A context for this once, where a long query or a huge turn leaves the standing one no room. */
  private planAfresh(asking: Asking): Plan {
    const { budget } = asking
    const { digestRoom, kept: wanted } = this.periodFor(budget)
    const { kept, needs } = this.fit(wanted, asking)
    this.catchUp(kept)
    const free = budget - this.exchanges.size(kept)
    const digest = this.digestBeside(kept, Math.min(digestRoom, free - Math.min(free / 2, this.recallRoom(asking))))
    return { ...this.withRecall(digest, kept, asking), needs }
  }

  /** Older turns go before the newest results are cut, and the anchors only where nothing else helps. */
  private fit(wanted: readonly Exchange[], { budget, isStep }: Asking): Pick<Plan, 'kept' | 'needs'> {
    const { exchanges, kept } = this
    const room = budget * (1 - LEAST_DIGEST_SHARE)
    if (exchanges.size(wanted) <= room) return { kept: wanted }

    const last = wanted.at(-1)
    const anchors = new Set(kept.anchors().map(({ message }) => message))
    const isAnchor = (one: Exchange): boolean => anchors.has(one.message)
    const awaited = new Set(kept.pinned().flatMap(({ message, calls }) => (calls.length > 0 ? [message] : [])))
    // A new request stands in for the last one.
    const isVital = (one: Exchange): boolean =>
      one === last ? isStep || one.calls.length > 0 : awaited.has(one.message) || (isStep && kept.isRequest(one))
    const isNeeded = (one: Exchange): boolean => isVital(one) || (isAnchor(one) && !kept.isRequest(one))
    const choices: [stays: (one: Exchange) => boolean, limit: number][] = [
      [(one) => isAnchor(one) || kept.isNewest(one), room],
      [(one) => isNeeded(one) || one === last, room],
      [isNeeded, budget],
      [isVital, budget],
    ]
    let needs = 0
    for (const [stays, limit] of choices) {
      const fitted = exchanges.shortenToFit(wanted.filter(stays), room)
      needs = exchanges.size(fitted)
      if (needs <= limit) return { kept: fitted }
    }
    return { kept: [], needs }
  }

  /** Brings the archive up to date, and on the way writes the digest as it was due at the last reset. */
  private catchUp(sent: readonly Exchange[]): Quotation {
    const { period, turns, setting } = this
    const addUpTo = (count: number): void => {
      if (this.archive.turns > count) this.archive = new Archive(setting.countTokens)
      for (const turn of turns.slice(this.archive.turns, count)) this.archive.add(turn)
    }
    if (period && !period.digest) {
      addUpTo(period.turns - (setting.isLive ? 1 : 0))
      period.digest = this.digestBeside(period.kept, period.digestRoom)
    }
    const whole = setting.isLive && wholeItems(sent)
    addUpTo(turns.length - (whole && turns.at(-1)?.items.every((item) => whole.has(item)) ? 1 : 0))
    return period?.digest ?? NO_QUOTATION
  }

  private digestBeside(kept: readonly Exchange[], room: number): Quotation {
    const { countTokens, parameters } = this.setting
    return writeDigest(this.archive, {
      room,
      detailShare: parameters.detailShare,
      whole: wholeItems(kept),
      countTokens,
    })
  }

  private recallRoom({ isStep, budget, withoutRecall }: Asking): number {
    if (withoutRecall) return 0
    const { capacity, parameters } = this.setting
    const forRequest = Math.min(parameters.recallTokens, capacity * parameters.recallShare)
    // A strategy that is held to another's size can be given more than it planned for.
    return forRequest * (isStep ? parameters.stepShare : 1) + Math.max(0, budget - capacity)
  }

  private withRecall(digest: Quotation, kept: readonly Exchange[], asking: Asking): Plan {
    const { query, budget, isStep } = asking
    const room = Math.min(this.recallRoom(asking), budget - digest.tokens - this.exchanges.size(kept))
    if (room <= 0) return { digest, kept, recalled: NO_QUOTATION }
    const whole = wholeItems(kept)
    const isQuoted = quotedIn(digest)
    const scores = isStep ? this.archive.forStep(query) : this.archive.forRequest(query)
    return { digest, kept, recalled: this.recall(scores, room, (one) => !whole.has(one.parent.item) && !isQuoted(one)) }
  }

  private recall(scores: Float64Array, room: number, isWanted: (excerpt: Quote) => boolean): Quotation {
    const { countTokens } = this.setting
    const picking = new Picking(countTokens)
    this.archive.fill(picking, scores, room - frameTokens(RECALL_PREFACE, countTokens), isWanted)
    return quote(RECALL_PREFACE, [{ quotes: picking.quotes }], room, countTokens)
  }
}

const quotedIn = memoizeWeakly(({ sections }: Quotation) => repeatsOf(sections.flatMap(({ quotes }) => quotes)))
