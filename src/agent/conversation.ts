import type { Exchange, Unseen } from '../strategies/steady/exchange.js'
import { Planner, type PlannerSetting } from '../strategies/steady/planner.js'
import { requestIn } from '../turns/timeline.js'
import { toTurns } from '../turns/to-turns.js'
import type { Item, Turn } from '../turns/turn.js'
import type { MessageReading } from './reading.js'

/** Where an item stands in the array, and what it takes there beyond its text. */
interface Place extends Unseen {
  /** Its message; for a call, the message with its result. */
  index: number
  /** For a reply: the index after the last message that answers it. */
  until?: number
  callId?: string
  /** For a result that comes in a later turn than its call: the message with the call. */
  caller?: number
  /** A system message of the caller's that holds beyond its turn. */
  isRule?: boolean
}

/** The messages that make a turn: any from people, then a reply and its results. */
interface TurnSpan {
  reply: number
  /** After the last message that it has a part of. */
  until: number
  /** Where the next turn starts. Anthropic's last results may share their message with the user's next words. */
  next: number
}

/** A call whose last result is yet to come. */
interface OpenCall {
  index: number
  name: string
  byProvider?: boolean
}

/** A turn, and how things stand after it. */
interface Step extends TurnSpan {
  turn: Turn
  /** The last that the user said. */
  request: string
  open: ReadonlyMap<string, OpenCall>
  /** Some reply so far has both calls and signed thinking. */
  thinksInLoops: boolean
}

interface Setting extends Pick<PlannerSetting, 'capacity' | 'countTokens' | 'parameters'> {
  /** What the note takes that stands between two messages which may not meet. */
  noteTokens: number
}

/** The most of the capacity for system messages from turns that are left out. */
const RULES_SHARE = 0.25

// Items are shared by the conversations that part from one another after them.
const places = new WeakMap<Item, Place>()

export function placeOf(item: Item): Place {
  return places.get(item) ?? { index: -1, always: 0, inResult: 0 }
}

/** The finished turns of one history, and the planner that has seen them. */
export class Conversation {
  readonly planner: Planner
  readonly steps: Step[] = []

  constructor(readonly setting: Setting) {
    this.planner = new Planner({
      ...setting,
      unseen: placeOf,
      pinned: (all, beside) => [...rulesIn(all, setting.capacity * RULES_SHARE), ...this.callersIn(all, beside)],
      longestAnchor: Infinity,
      isLive: true,
    })
  }

  /** The first message that no turn has all of. */
  get next(): number {
    return this.steps.at(-1)?.next ?? 0
  }

  awaitsProviderAfter(index: number): boolean {
    const open = this.steps.findLast(({ reply }) => reply === index)?.open
    return [...(open?.values() ?? [])].some(({ byProvider }) => byProvider)
  }

  /** How many of its turns still hold, when the first `same` of these messages are those that it read. */
  turnsThatHold(readings: readonly MessageReading[], same: number): number {
    const count = this.steps.findLastIndex(({ until }) => until <= same) + 1
    const last = this.steps[count - 1]
    return last && spanOf(readings, last.reply)?.until !== last.until ? count - 1 : count
  }

  /** Says whether it now has `count` turns. It can give up only the newest, which a passing reminder changes. */
  rewindTo(count: number): boolean {
    if (count === this.steps.length - 1 && this.planner.takeBack()) this.steps.pop()
    return count === this.steps.length
  }

  /** A new conversation that starts with the first `count` of these turns. */
  fork(count: number, setting = this.setting): Conversation {
    const fork = new Conversation(setting)
    for (const step of this.steps.slice(0, count)) fork.add(step)
    return fork
  }

  /** Takes in the turns that have been finished since. */
  extend(readings: readonly MessageReading[]): void {
    for (let reply = this.next; reply < readings.length; reply++) {
      const span = readings[reply]?.said?.role === 'assistant' ? spanOf(readings, reply) : undefined
      if (span) this.add(this.toStep(readings, span))
    }
  }

  /** Makes a turn of what was said before `until`, though nobody has replied. */
  closeBefore(readings: readonly MessageReading[], until: number): void {
    this.add(this.toStep(readings, { reply: until - 1, until, next: until }))
  }

  private add(step: Step | undefined): void {
    if (!step) return
    this.steps.push(step)
    this.planner.observe(step.turn)
  }

  /** Those with a call that is open, or that has a result among `beside`. */
  private callersIn(all: readonly Exchange[], beside: readonly Exchange[]): Exchange[] {
    const callers = new Set([
      ...[...(this.steps.at(-1)?.open.values() ?? [])].map(({ index }) => index),
      ...beside.flatMap(({ calls }) => calls.map(({ call }) => placeOf(call).caller)),
    ])
    return all.filter(({ message }) => callers.has(placeOf(message).index))
  }

  private toStep(readings: readonly MessageReading[], span: TurnSpan): Step | undefined {
    const { reply, until } = span
    const { countTokens, noteTokens } = this.setting
    const before = this.steps.at(-1)
    const open = new Map(before?.open)
    const results = readings
      .slice(reply, until)
      .flatMap((reading, offset) => reading.results.map((result) => ({ ...result, index: reply + offset })))
    const ofItems: Place[] = []
    const messages = readings.slice(this.next, reply + 1).flatMap(({ said, calls }, offset) => {
      if (!said) return []
      const index = this.next + offset
      const isSystem = said.role === 'system' && !said.speaker
      const place: Place = { index, always: said.unseen, inResult: 0, isRule: isSystem && !said.expires }
      ofItems.push(place)
      // The user's words end the turn in which the provider would have answered its own calls.
      if (said.role === 'user') for (const [id, { byProvider }] of open) if (byProvider) open.delete(id)
      const others = new Set(index === reply && said.role === 'assistant' ? results : [])
      const toolCalls = calls.map(({ id, name, args, unseen, byProvider }) => {
        const result = results.find((one) => one.id === id)
        if (result) others.delete(result)
        if (result ? result.isInterim : byProvider) open.set(id, { index, name, byProvider })
        const always = unseen + (result?.unseen ?? 0)
        const inResult = result?.attachments ?? 0
        ofItems.push({ index: result?.index ?? index, callId: id, always, inResult, isSealed: byProvider })
        return { name, args, result: result?.text }
      })
      // A result for an earlier call counts as a call of this turn, so that it is shortened and quoted like any other.
      for (const { id, text, isInterim, unseen, attachments, index: holder } of others) {
        const { index: caller, name = 'result', byProvider: isSealed = holder === reply } = open.get(id) ?? {}
        if (!isInterim) open.delete(id)
        ofItems.push({ index: holder, callId: id, caller, always: unseen, inResult: attachments, isSealed })
        toolCalls.push({ name, args: undefined, result: text })
      }
      // What may be kept apart from its neighbours needs room for a note on either side.
      if (isSystem || calls.some(({ id }) => open.has(id))) place.always += 2 * noteTokens
      if (index === reply && said.role === 'assistant') place.until = until
      return [{ role: said.role, speaker: said.speaker, content: said.content, toolCalls }]
    })
    const [turn] = toTurns(messages, countTokens, before?.turn)
    if (!turn) return undefined
    for (const [at, item] of turn.items.entries()) places.set(item, ofItems[at] ?? placeOf(item))
    const { said, calls = [] } = readings[reply] ?? {}
    const thinksInLoops = Boolean(before?.thinksInLoops || (said?.hasSignedThinking && calls.length > 0))
    return { ...span, turn, open, thinksInLoops, request: requestIn(turn) ?? before?.request ?? '' }
  }
}

/** Nothing while the last reply still waits for a result. */
function spanOf(readings: readonly MessageReading[], reply: number): TurnSpan | undefined {
  let next = reply + 1
  while (next < readings.length && !readings[next]?.said) next++
  const following = readings[next]
  const until = following?.results.length && following.said?.role !== 'assistant' ? next + 1 : next
  const answers = readings.slice(reply, until)
  const answered = new Set(answers.flatMap(({ results, approvals }) => [...results.map(({ id }) => id), ...approvals]))
  const isDue = ({ id, byProvider, approvalId = id }: MessageReading['calls'][number]): boolean =>
    !byProvider && !answered.has(id) && !answered.has(approvalId)
  return !following && readings[reply]?.calls.some(isDue) ? undefined : { reply, until, next }
}

/**
 * The system messages that stay, since a quotation would not have their authority. The newest have the first claim on
 * the room, but one that a later one repeats with other numbers, such as the time, has the last.
 */
function rulesIn(all: readonly Exchange[], room: number): Exchange[] {
  const seen = new Set<string>()
  const [distinct, repeated]: [Exchange[], Exchange[]] = [[], []]
  for (const one of all.toReversed()) {
    const { text } = one.message
    if (!placeOf(one.message).isRule || seen.has(text)) continue
    const shape = text.replace(/\d+/g, '#')
    ;(seen.has(shape) ? repeated : distinct).push(one)
    seen.add(text).add(shape)
  }
  let left = room
  return [...distinct, ...repeated].filter(({ tokens }) => {
    if (tokens > left) return false
    left -= tokens
    return true
  })
}
