import { argText } from '../core/index.js'
import type { Probe, Session } from '../sessions/session.js'
import type { CountTokens } from '../text/tokenizer.js'
import { toTurns } from './to-turns.js'
import { isToolCall, renderArgs, type Turn, type TurnMessage, type TurnToolCall } from './turn.js'

/** A session as turns, with the way from its ids to its items. Only the harness holds one, never a strategy. */
export interface Timeline {
  turns: Turn[]
  /** By position. */
  items: (TurnMessage | TurnToolCall)[]
  /** The session's id of each item, by position. */
  ids: string[]
  byId: Map<string, TurnMessage | TurnToolCall>
  /** The query before each turn, and one for after the last. */
  queries: string[]
  /** The seconds between each turn's request and the one before. 0 where the session has no times. */
  pauses: number[]
}

export function toTimeline(session: Session, countTokens: CountTokens): Timeline {
  const turns = toTurns(session.messages, countTokens)
  const items = turns.flatMap((turn) => turn.items)
  // Every strategy is given these same objects, so a plugin that changed one would spoil the others' results.
  for (const turn of turns)
    for (const part of [turn, turn.items, turn.messages, turn.toolCalls, ...turn.items]) Object.freeze(part)
  const ids = session.messages.flatMap(({ id, toolCalls = [] }) => [id, ...toolCalls.map((call) => call.id)])
  const byId = new Map(items.map((item) => [ids[item.position] ?? '', item]))
  return { turns, items, ids, byId, queries: turnQueries(turns), pauses: pausesBefore(turns, session) }
}

/** The turn after which the probe is asked. */
export function askedAfter({ after }: Probe, { byId, turns }: Timeline): number {
  return (after === undefined ? undefined : byId.get(after)?.turn) ?? turns.length - 1
}

/** What the item says, without the labels that rendering adds. */
export function wordsOfItem(item: TurnMessage | TurnToolCall): string[] {
  return (isToolCall(item) ? [renderArgs(item.args), item.result ?? ''] : [item.content]).filter(Boolean)
}

/**
 * What a strategy is told before each turn: the latest human text, the coming turn's included. A turn with none of its
 * own is a step of the agent, and gets the step before as well. The last entry is for a step after the last turn.
 */
function turnQueries(turns: readonly Turn[]): string[] {
  let human = ''
  return [...turns, undefined].map((turn, index) => {
    const said = turn && requestIn(turn)
    human = said ?? human
    const before = turns[index - 1]
    return said !== undefined || !before ? human : stepQuery(human, before)
  })
}

/** A cache's life runs from the request that last used it, so the time that a reply took is part of the pause. */
function pausesBefore(turns: readonly Turn[], { messages }: Session): number[] {
  let place = 0
  let before: { request: number; reply: number } | undefined
  return turns.map((turn) => {
    const timed = messages.slice(place, place + turn.messages.length).filter(({ at }) => at)
    place += turn.messages.length
    if (timed.length === 0) return 0
    const reply = Date.parse(timed.at(-1)?.at ?? '')
    const asked = timed.findLast(({ role }) => role !== 'assistant')?.at
    const request = asked ? Date.parse(asked) : reply
    // A step of the agent has only its reply's time, which is measured from the reply before.
    const pause = before ? request - (asked ? before.request : before.reply) : 0
    before = { request, reply }
    return Math.max(0, pause) / 1000
  })
}

/** What people say in the turn, if anything. */
export function requestIn({ messages }: Pick<Turn, 'messages'>): string | undefined {
  const said = messages.filter(({ role, content }) => role === 'user' && content.trim())
  return said.length > 0 ? said.map(({ content }) => content).join('\n') : undefined
}

export function stepQuery(request: string, before: Turn): string {
  return [request, ...stepOf(before)].filter(Boolean).join('\n')
}

function stepOf({ messages, toolCalls }: Turn): string[] {
  return [
    ...messages.filter(({ role }) => role === 'assistant').map(({ content }) => content),
    ...toolCalls.map(({ tool, args }) => `${tool} ${argText(args)}`),
  ]
}
