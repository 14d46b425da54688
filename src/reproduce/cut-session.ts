import { NEEDED, type Probe, type Session } from '../sessions/session.js'
import { groupBy, unique } from '../support/collections.js'
import { plural } from '../text/figures.js'

const TURNS_OF_PIECES = [7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 6, 6, 6, 6]
const PIECE_OF_TURN = TURNS_OF_PIECES.flatMap((turns, piece) => Array.from({ length: turns }, () => piece))

/** A session of 94 turns as 14 conversations, each with the probes that it can answer. Any other gives none. */
export function cutSession(session: Session, warn?: (message: string) => void): Session[] {
  const { version, id, system, messages, probes = [] } = session
  const pieceOf = new Map<string, number | undefined>()
  let turns = 0
  for (const [place, message] of messages.entries()) {
    for (const item of [message, ...(message.toolCalls ?? [])]) pieceOf.set(item.id, PIECE_OF_TURN[turns])
    if (message.role === 'assistant' || place === messages.length - 1) turns++
  }
  if (turns !== PIECE_OF_TURN.length) return []

  const askedIn = ({ after }: Probe): number | undefined =>
    after === undefined ? PIECE_OF_TURN.at(-1) : pieceOf.get(after)
  const homeOf = (probe: Probe): number | undefined => {
    // What the whole history does not say, no piece of it says.
    if (probe.answers.length === 0 && probe.statement === undefined) return askedIn(probe)
    const [home, ...more] = unique(probe.evidence.map((cited) => pieceOf.get(cited)))
    // A needed probe is about the turn that follows it, so it cannot be moved.
    return more.length > 0 || (probe.kind === NEEDED && home !== askedIn(probe)) ? undefined : home
  }
  const probesOf = groupBy(probes, homeOf)
  const homeless = probesOf.get(undefined)
  if (homeless) {
    warn?.(
      `Session "${id}": no one piece of the cut holds all that is needed for ${plural(homeless.length, 'probe')}, ` +
        `asked only of the whole: ${homeless.map((probe) => probe.id).join(', ')}.`,
    )
  }
  return TURNS_OF_PIECES.map((_, piece) => ({
    version,
    id: `${id}-cut-${String(piece + 1).padStart(2, '0')}`,
    system,
    messages: messages.filter((message) => pieceOf.get(message.id) === piece),
    probes: (probesOf.get(piece) ?? []).map((probe) =>
      askedIn(probe) === piece ? probe : { ...probe, after: undefined },
    ),
  }))
}
