export const FATES = ['kept', 'unclear', 'lost'] as const

/** Whether a context still says a detail, in any words. */
export type Fate = (typeof FATES)[number]

/** A detail in the session's own words, with no answer marked. */
export interface StatementClaim {
  statement: string
}

/** A detail whose answer is marked. A `needed` probe has no question. */
export interface AnswerClaim {
  question?: string
  answers: readonly string[]
  cues?: readonly string[]
  stale?: readonly string[]
  /** What each message or tool call of its evidence says. */
  evidence: readonly string[]
}

export type Claim = StatementClaim | AnswerClaim

export interface FateFinding {
  fate: Fate
  /** The words of the context that come closest. Absent where nothing comes near. */
  passage?: string
}
