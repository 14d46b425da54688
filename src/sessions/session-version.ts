import type { Compaction, Session } from './session.js'

/** The oldest version of the format that can hold the session, so that older releases open all that they can. */
export function versionOf({ compactions = [], probes = [] }: Omit<Session, 'version'>): Session['version'] {
  const isNewer = ({ kept, putBack, unseenTokens }: Compaction): boolean => Boolean(kept ?? putBack ?? unseenTokens)
  return compactions.some(isNewer) || probes.some(({ statement }) => statement !== undefined) ? 2 : 1
}

/**
 * The session without the fields that change no result, which is the form to hash. Where no summary is readable
 * `recorded` scores nothing, so what was kept beside the summaries is among those fields.
 */
export function withoutAnnotations(session: Session): Session {
  const isScored = session.compactions?.some(({ summary }) => summary?.trim())
  const compactions = session.compactions?.map(({ unseenTokens: _unseen, ...compaction }) => {
    const { kept: _kept, putBack: _putBack, ...unscored } = compaction
    return isScored ? compaction : unscored
  })
  const bare = { ...session, ...(compactions && { compactions }) }
  return { ...bare, version: versionOf(bare) }
}
