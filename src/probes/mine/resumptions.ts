import type { Session } from '../../sessions/session.js'
import { isToolCall } from '../../turns/turn.js'
import type { SessionIndex, SessionItem } from '../session-index.js'

/** The first message after each compaction, in order. */
export function resumptionsOf({ compactions = [] }: Session, { items, byId }: SessionIndex): SessionItem[] {
  const found = compactions.flatMap(({ after }) => {
    const last = byId.get(after)
    return (last && items.find((item) => item.position > last.position && !isToolCall(item))) ?? []
  })
  return [...new Set(found)].sort((a, b) => a.position - b.position)
}
