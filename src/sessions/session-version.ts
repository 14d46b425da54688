import { type Compaction, hasReadableCompaction, type Session } from './session.js'

/** The oldest version of the format that can hold the session, so that older releases open all that they can. */
export function versionOf({ compactions = [], probes = [] }: Omit<Session, 'version'>): Session['version'] {
  const isNewer = ({ kept, putBack, unseenTokens }: Compaction): boolean => Boolean(kept ?? putBack ?? unseenTokens)
  return compactions.some(isNewer) || probes.some(({ statement }) => statement !== undefined) ? 2 : 1
}

/** Begins the ids of the probes that the bundled dataset did not have in format version 1. */
const ADDED_TO_THE_DATASET = 'set2-'

/** The session as format version 1 had it, and so as the runs and baselines of that version hashed it. */
export function asVersion1(session: Session): Session {
  const probes = session.probes?.filter(({ id }) => !id.startsWith(ADDED_TO_THE_DATASET))
  if (versionOf(session) === 1 && probes?.length === session.probes?.length) return session
  const compactions = session.compactions?.map(
    ({ kept: _kept, putBack: _putBack, unseenTokens: _unseen, ...rest }) => rest,
  )
  return { ...session, version: 1, ...(compactions && { compactions }), ...(probes && { probes }) }
}

/** Whether `recorded` has more in its context than format version 1 could give it. */
export function hasFullerCompactions(session: Session): boolean {
  return hasReadableCompaction(session) && !!session.compactions?.some(({ kept, putBack }) => kept ?? putBack)
}
