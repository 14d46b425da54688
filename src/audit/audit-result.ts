import type { DetailKind } from '../details/detail.js'
import type { Skipped } from '../sessions/read/damage.js'
import type { Source } from '../turns/turn.js'

export const LOSS_FATES = ['lost', 'changed', 'invented'] as const

/** Why a loss mattered, gravest first. The last has done no harm yet: a rule or a request that still holds is gone. */
export const HARMS = ['violated', 'repeated', 'redone', 'standing'] as const
type Harm = (typeof HARMS)[number]

/** Words that code has found in a session. */
export interface Passage {
  text: string
  by: Source | 'summary'
  /** The id of the message or tool call. */
  id?: string
  /** From 1. */
  turn?: number
  /** ISO 8601. */
  at?: string
  /** In the session's file, from 1. */
  line?: number
}

/** A detail that a compaction lost, changed or made up. */
export interface AuditedDetail {
  /** A `message` is one of the user's that the rules cannot class. */
  kind: DetailKind | 'message'
  fate: (typeof LOSS_FATES)[number]
  /** The words of `said`, or else of `inSummary`. */
  text: string
  /** The number of the compaction. */
  lostIn: number
  /** How many compactions it has been through, that one included. */
  compactionsSince?: number
  /** Absent for what was made up. */
  said?: Passage
  /** What the summary says in its place. */
  inSummary?: Passage
  /** Where the harm showed. With no judge, the first later words on its subject. */
  next?: Passage
  /** A judge found it. If not, it is for the user to check. */
  judged: boolean
  /** The judge's account. */
  reason?: string
  /** Absent unless the judge says that it mattered. */
  harm?: Harm
}

/** The tokens of calls that read lines of a file which had been read before, in so many turns. */
export interface Rereads {
  tokens: number
  turns: number
}

export interface AuditedCompaction {
  /** From 1. */
  number: number
  /** Of the last message before it. */
  turn: number
  at?: string
  /** Absent where it is encrypted, or was not recorded. */
  summary?: string
  /** Who looked for losses. Nobody, with no summary, or with no judge and a summary in another language. */
  checkedBy?: 'judge' | 'rules'
  /** What the agent had, as far as the transcript shows. */
  tokensBefore: number
  tokensAfter?: number
  /** About how much more was put back than the transcript shows. */
  unseenTokens?: number
  /** It is one of a run of compactions with hardly any work between them. */
  inLoop: boolean
  rereadBefore: Rereads
  rereadAfter: Rereads
}

export interface AuditedSession {
  id: string
  /** Absent for a session that was passed as an object. */
  file?: string
  /** The start of the user's first message, by which they know the session. */
  opening?: string
  /** At least one. Those that an earlier session has too are left out. */
  compactions: AuditedCompaction[]
  details: AuditedDetail[]
}

export interface Audit {
  /** How many sessions were read, with a compaction or without. */
  sessionsRead: number
  sessions: AuditedSession[]
  /** How often an agent dropped messages and wrote no summary. */
  trims: number
  /** How many compactions were left out as copies of those in earlier sessions. */
  copies: number
  /** Input that was left out as unreadable, if any was. */
  skipped?: Skipped
  judging?: Judging
}

export interface Judging {
  judge: string
  /** How many findings were dropped, because the session does not bear out their quotations. */
  dropped: number
  /** How many calls gave no usable reply, and why. */
  failed: number
  failure?: string
  /** Unknown where the judge has no price. */
  usd?: number
}
