import type { Fields } from '../support/fields.js'

const MB = 2 ** 20

/** Each is well above real use, and low enough that passing it is found before memory runs out. */
export const LIMITS = {
  /** The JSON of one session, bookkeeping and images included. */
  sessionBytes: 256 * MB,
  /** One JSON string, which may be an embedded file that is never imported. */
  stringBytes: 48 * MB,
  /** A system prompt, a message, a summary, or a tool call's arguments or result. */
  textLength: 10_000_000,
  nesting: 200,
}

export function inMegabytes(bytes: number): string {
  return `${bytes / MB} MB`
}

export function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (levels === 0) return true
  // Every value of every file comes through here, so it makes no lists.
  if (Array.isArray(value)) return value.some((inner) => nestsDeeperThan(levels - 1, inner))
  for (const name in value) if (nestsDeeperThan(levels - 1, (value as Fields)[name])) return true
  return false
}
