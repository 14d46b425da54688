import type { Unseen } from '../strategies/steady/exchange.js'
import { Planner, type PlannerSetting } from '../strategies/steady/planner.js'
import { sum } from '../support/collections.js'
import { requestIn } from '../turns/timeline.js'
import { toTurns } from '../turns/to-turns.js'
import type { Item, Turn } from '../turns/turn.js'
import type { Reading } from './reading.js'

/** Where an item stands in the array, and what it takes there beyond its text. */
export interface Place extends Unseen {
  /** Its message; for a call, the message with its result. */
  index: number
  /** For a reply: the index after the last message that answers it. */
  until?: number
  callId?: string
}

/** The messages that make a turn: any from people, then a reply and its results. */
interface Span {
  reply: number
  /** After the last message that it has a part of. */
  until: number
  /** Where the next turn starts. Anthropic's last results may share their message with the user's next words. */
  next: number
}

// Items are shared by the conversations that part from one another after them.
const places = new WeakMap<Item, Place>()

export function placeOf(item: Item): Place {
  return places.get(item) ?? { index: -1, always: 0, inResult: 0 }
}

/** The finished turns of one history, and the planner that has seen them. */
export class Conversation {
  readonly planner: Planner
  readonly turns: Turn[] = []
  /** The last that the user said in them. */
  request = ''
  /** Some reply since then has thinking. */
  thinks = false
  private readonly spans: Span[] = []

  constructor(readonly setting: Omit<PlannerSetting, 'unseen' | 'longestAnchor'>) {
    this.planner = new Planner({ ...setting, unseen: placeOf, longestAnchor: Infinity })
  }

  /** The first message that no turn has all of. */
  get next(): number {
    return this.spans.at(-1)?.next ?? 0
  }

  /** How many of its turns still hold, when the first `same` of these messages are those that it read. */
  turnsThatHold(readings: readonly Reading[], same: number): number {
    const count = this.spans.findLastIndex(({ until }) => until <= same) + 1
    const last = this.spans[count - 1]
    return last && spanOf(readings, last.reply)?.until !== last.until ? count - 1 : count
  }

  /** A new conversation that starts with the first `count` of these turns. */
  fork(count: number, setting = this.setting): Conversation {
    const fork = new Conversation(setting)
    for (const [at, span] of this.spans.slice(0, count).entries()) fork.add(this.turns[at], span)
    return fork
  }

  /** Takes in the turns that have been finished since. */
  extend(readings: readonly Reading[]): void {
    for (let reply = this.next; reply < readings.length; reply++) {
      const span = readings[reply]?.said?.role === 'assistant' ? spanOf(readings, reply) : undefined
      if (span) this.add(this.toTurn(readings, span), span)
    }
  }

  /** Makes a turn of what was said before `until`, though nobody has replied. */
  closeBefore(readings: readonly Reading[], until: number): void {
    const span = { reply: until - 1, until, next: until }
    this.add(this.toTurn(readings, span), span)
  }

  private add(turn: Turn | undefined, span: Span): void {
    if (!turn) return
    const request = requestIn(turn)
    this.request = request ?? this.request
    this.thinks = (request === undefined && this.thinks) || turn.messages.some((message) => placeOf(message).thinks)
    this.turns.push(turn)
    this.spans.push(span)
    this.planner.observe(turn)
  }

  private toTurn(readings: readonly Reading[], { reply, until }: Span): Turn | undefined {
    const results = readings
      .slice(reply, until)
      .flatMap((reading, offset) => reading.results.map((result) => ({ ...result, index: reply + offset })))
    const ofItems: Place[] = []
    const messages = readings.slice(this.next, reply + 1).flatMap(({ said, calls }, offset) => {
      if (!said) return []
      const index = this.next + offset
      const place: Place = { index, always: said.unseen, inResult: 0, thinks: said.thinks }
      ofItems.push(place)
      const toolCalls = calls.map(({ id, name, args, unseen, byProvider }) => {
        const result = results.find((one) => one.id === id)
        const always = unseen + (result?.unseen ?? 0)
        const inResult = result?.attachments ?? 0
        ofItems.push({ index: result?.index ?? index, callId: id, always, inResult, isSealed: byProvider })
        return { name, args, result: result?.text }
      })
      if (index === reply && said.role === 'assistant') {
        // A provider may give the result of its own call in a later reply.
        place.always += sum(
          results.filter(({ id }) => !calls.some((call) => call.id === id)).map(({ tokens }) => tokens),
        )
        place.until = until
      }
      return [{ role: said.role, speaker: said.speaker, content: said.content, toolCalls }]
    })
    const [turn] = toTurns(messages, this.setting.countTokens, this.turns.at(-1))
    for (const [at, item] of turn?.items.entries() ?? []) places.set(item, ofItems[at] ?? placeOf(item))
    return turn
  }
}

/** Nothing while the last reply still waits for a result. */
function spanOf(readings: readonly Reading[], reply: number): Span | undefined {
  let next = reply + 1
  while (next < readings.length && !readings[next]?.said) next++
  const following = readings[next]
  const until = following?.results.length && following.said?.role !== 'assistant' ? next + 1 : next
  const answered = new Set(readings.slice(reply, until).flatMap(({ results }) => results.map(({ id }) => id)))
  const waits = !following && readings[reply]?.calls.some(({ id, byProvider }) => !byProvider && !answered.has(id))
  return waits ? undefined : { reply, until, next }
}
