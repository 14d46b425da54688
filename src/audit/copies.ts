import type { Session } from '../sessions/session.js'
import { compactionKeys, SharedHistory } from '../sessions/shared-history.js'
import { words } from '../text/normalise.js'

/** Blanking values out changes so many of a summary's words, or two. Another summary of one history changes far more. */
const EDITED_SHARE = 0.03

/** A resumed, forked, copied or edited session repeats its source's compactions. Each counts in the first that has it. */
export function copyFinder(): (session: Session) => boolean[] {
  const shared = new SharedHistory()
  const keys = new Set<string>()
  const earlier = new Map<string, ReturnType<typeof compactionsOf>>()
  return (session) => {
    shared.add({ ...session, probes: undefined })
    const relatives = shared.groups().find((group) => group.includes(session.id)) ?? []
    const theirs = relatives.flatMap((id) => earlier.get(id) ?? [])
    const [own, ownKeys] = [compactionsOf(session), compactionKeys(session)]
    const isCopy = own.map(
      ({ summary, end }, index) =>
        keys.has(ownKeys[index] ?? '') ||
        theirs.some((other) => (summary ? isEditOf(summary, other.summary) : !other.summary && end === other.end)),
    )
    earlier.set(session.id, own)
    for (const key of ownKeys) keys.add(key)
    return isCopy
  }
}

/** In order, each with the place of its last message. */
function compactionsOf({ messages, compactions = [] }: Session): { summary: string; end: number }[] {
  return compactions
    .map(({ summary = '', after }) => ({ summary, end: messages.findIndex(({ id }) => id === after) }))
    .sort((a, b) => a.end - b.end)
}

function isEditOf(summary: string, other: string): boolean {
  const [ours, theirs] = [new Set(words(summary)), new Set(words(other))]
  const common = [...ours].filter((word) => theirs.has(word)).length
  const most = Math.max(ours.size, theirs.size)
  return most - common <= Math.min(2 + EDITED_SHARE * most, most / 4)
}
