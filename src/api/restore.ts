import { findDetails } from '../details/details-at.js'
import { restoredText } from '../details/restored-text.js'
import { KnownSecrets } from '../privacy/known-secrets.js'
import { redactSession, scanSession } from '../privacy/redact.js'
import { parseSession } from '../sessions/parse-session.js'
import { readSessions } from '../sessions/read/read-sessions.js'
import type { Session } from '../sessions/session.js'
import { CHARS } from '../settings/settings.js'
import { InputError } from '../support/errors.js'
import { firstFew, quote } from '../support/wording.js'
import { placeCompactions } from '../turns/place-compactions.js'
import { toTimeline } from '../turns/timeline.js'
import { isToolCall } from '../turns/turn.js'

export interface RestoreOptions {
  /** The most characters of the text: 10,000, unless given. */
  chars?: number
  /** The most bytes of the text in UTF-8, for a reader that counts those. */
  bytes?: number
  /** The id of the session, where the file holds several. */
  session?: string
  onWarning?: (message: string) => void
}

/**
 * What an agent should be told again after a compaction at the end of a session, given as a transcript's path or as an
 * object. The text holds no secret, and is empty when there is nothing to tell. Bad input rejects with an `InputError`.
 */
export async function restore(source: string | Session, options: RestoreOptions = {}): Promise<string> {
  const { chars = CHARS.default, bytes = Infinity } = options
  const fault = CHARS.type.fault?.(chars)
  if (fault) throw new InputError(`--chars ${fault}`)
  const { session } =
    typeof source === 'string'
      ? await readRedacted(source, options)
      : redactSession(parseSession(source, 'the session'))
  const timeline = toTimeline(session, () => 0)
  // A compaction that no reply has followed is the one that this text is for.
  const lastReply = timeline.items.findLastIndex((item) => isToolCall(item) || item.role === 'assistant')
  const earlier = placeCompactions(session, timeline).findLast(({ next }) => next <= lastReply)
  const details = findDetails(timeline.turns)
  const within = (room: number): string => {
    const text = restoredText(details, earlier?.next ?? 0, room)
    const size = Buffer.byteLength(text)
    return text && size > bytes ? within(Math.floor((text.length * bytes) / size)) : text
  }
  return within(chars)
}

/** All the sessions are read, since another may show that a word in this one is a password. */
async function readRedacted(
  path: string,
  { session: id, onWarning: warn }: RestoreOptions,
): Promise<{ session: Session }> {
  const ids: string[] = []
  const secrets = new KnownSecrets()
  let chosen: Session | undefined
  for await (const { session } of readSessions([path], { warn })) {
    if (id === undefined || session.id === id) chosen = session
    ids.push(session.id)
    secrets.add(scanSession(session))
  }
  if (chosen && (id !== undefined || ids.length === 1)) return redactSession(chosen, secrets)
  const what = id === undefined ? `holds ${ids.length} sessions` : `has no session ${quote(id)}`
  throw new InputError(`${path} ${what}. Choose one with --session: ${firstFew(ids.map(quote))}.`)
}
