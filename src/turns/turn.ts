import type { HistoryTurn } from '../core/index.js'
import type { Message, Role, ToolCall } from '../sessions/session.js'

/** What a context is made of: a message, or a tool call with its result. */
export interface Item {
  /** Its place among the session's items, from 0. The session's own ids are hidden, since they can mark evidence. */
  readonly position: number
  /** The index of its turn. */
  readonly turn: number
  /** As it stands in a context, ending in a line break. */
  readonly text: string
  /** The count of `text`. */
  readonly tokens: number
  /** The line that shows its date in a context, if it has one. */
  readonly dateLine?: string
  /** `position` as text that sorts, which is how the core orders things. */
  readonly createdAt: string
}

export interface TurnMessage extends Item {
  readonly role: Role
  readonly content: string
}

export interface TurnToolCall extends Item {
  readonly tool: string
  readonly args?: unknown
  readonly result?: string
  /** The start of `text`: the call without its result, ending in a line break. */
  readonly callText: string
}

/** A `HistoryTurn`, so the core's functions take it as it is. */
export interface Turn extends HistoryTurn<TurnMessage, TurnToolCall> {
  readonly index: number
  /** Its messages and tool calls, in order. */
  readonly items: readonly (TurnMessage | TurnToolCall)[]
}

export function isToolCall(item: Item): item is TurnToolCall {
  return 'tool' in item
}

/** Who an item comes from. */
export type Source = Role | 'tool'

export function sourceOf(item: Item): Source {
  return isToolCall(item) ? 'tool' : (item as TurnMessage).role
}

/** The items of a turn that come before the assistant's reply. */
export function leadIn(items: Turn['items']): Turn['items'] {
  const reply = items.findIndex((item) => !isToolCall(item) && item.role === 'assistant')
  return reply < 0 ? items : items.slice(0, reply)
}

export function itemsOf(turns: readonly Turn[], wanted: (item: Item) => boolean = () => true): Item[] {
  const items: Item[] = []
  for (const turn of turns) for (const item of turn.items) if (wanted(item)) items.push(item)
  return items
}

export function renderMessage({ role, speaker, content }: Pick<Message, 'role' | 'speaker' | 'content'>): string {
  if (speaker && content.startsWith(`${speaker}:`)) return `${content}\n`
  return `${speaker || role}: ${content}\n`
}

export function renderCall({ name, args }: Pick<ToolCall, 'name' | 'args'>): string {
  return `tool ${name}(${renderArgs(args)})\n`
}

export function renderResult(result: string | undefined): string {
  return result === undefined ? '' : `result: ${result}\n`
}

/** Strings stand unescaped: in JSON a line break would glue an "n" to the next word, and hide it from a search. */
export function renderArgs(args: unknown): string {
  if (args === undefined || args === null) return ''
  if (typeof args !== 'object') return String(args)
  if (Array.isArray(args)) return args.map(renderValue).join(', ')
  return Object.entries(args)
    .map(([key, value]) => `${key}: ${renderValue(value)}`)
    .join(', ')
}

function renderValue(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value)
  return Array.isArray(value) ? `[${renderArgs(value)}]` : `{${renderArgs(value)}}`
}

/** The day as written in an ISO time, whatever its zone: "Mon 2 Mar 2026". */
export function renderDay(at: string): string {
  const [weekday, day, month, year] = new Date(at.slice(0, 10)).toUTCString().split(/,? /)
  return `${weekday} ${Number(day)} ${month} ${year}`
}
