import type { Message, ToolCall } from '../sessions/session.js'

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
