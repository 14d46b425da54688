import type { Session } from '../sessions/session.js'

/** Hands out `prefix-1`, `prefix-2` and so on, passing over any id that the session has already. */
export function freeIds({ messages, probes = [] }: Session): (prefix: string) => string {
  const taken = new Set(
    [...messages, ...messages.flatMap(({ toolCalls = [] }) => toolCalls), ...probes].map(({ id }) => id),
  )
  const counts = new Map<string, number>()
  return (prefix) => {
    let count = (counts.get(prefix) ?? 0) + 1
    while (taken.has(`${prefix}-${count}`)) count++
    counts.set(prefix, count)
    return `${prefix}-${count}`
  }
}
