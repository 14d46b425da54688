import type { Compaction, Session } from './session.js'

/** The oldest version of the format that can hold the session, so that older releases open all that they can. */
export function versionOf({ compactions = [], probes = [], trims = [] }: Omit<Session, 'version'>): Session['version'] {
  if (trims.length > 0) return 3
  const isNewer = ({ kept, putBack, unseenTokens }: Compaction): boolean => Boolean(kept ?? putBack ?? unseenTokens)
  return compactions.some(isNewer) || probes.some(({ statement }) => statement !== undefined) ? 2 : 1
}
