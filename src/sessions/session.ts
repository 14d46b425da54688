import type { Role } from '../messages/message-format.js'

/** The newest version of the format. A session is written in the oldest that can hold it. */
export const SESSION_VERSION = 3

export type { Role }

export interface ToolCall {
  id: string
  name: string
  args?: unknown
  /** Absent when the call was never answered. */
  result?: string
}

export interface Message {
  id: string
  role: Role
  content: string
  /** ISO 8601. */
  at?: string
  /** Shown in place of the role, where people talk to each other. */
  speaker?: string
  toolCalls?: ToolCall[]
}

/** A compaction that really happened in the recording. */
export interface Compaction {
  /** The last message before it. */
  after: string
  /** Absent where it is unreadable. */
  summary?: string
  /** The agent kept this message, and all after it, word for word beside the summary. */
  keptFrom?: string
  /** Other messages and tool calls that it kept word for word. A message's id does not stand for its calls. */
  kept?: string[]
  /** What the harness put back beside the summary, where that is none of the session's messages. */
  putBack?: string
  /** About how many tokens more were put back, going by the agent's own usage, that the recording does not show. */
  unseenTokens?: number
}

/** The agent dropped messages and wrote no summary, as a sliding window does. An earlier summary stays. */
type Trim = Pick<Compaction, 'after' | 'keptFrom' | 'kept'>

export interface Probe {
  id: string
  /** A free label. `needed` probes have no question and never go to a reader. */
  kind: string
  question?: string
  /** In place of a question: words of the session itself, which a context should still say. It needs evidence. */
  statement?: string
  /** Accepted spellings. Empty, for a question: the history does not say, and the right reply is to abstain. */
  answers: string[]
  /** Ids of the messages or tool calls that hold the answer. Empty: unknown. */
  evidence: string[]
  /** The message after which the probe is asked; by default the last. */
  after?: string
  /** Words of which one must stand near the answer. */
  cues?: string[]
  /** Earlier values that were since replaced. */
  stale?: string[]
  /** When the question is asked, in ISO 8601. The reader is told. */
  at?: string
  /** A benchmark's own rule for scoring a reply, in place of normalised match. */
  scoring?: 'locomo'
  /** How it was made, where that was not by the session's author. */
  origin?: 'mined' | 'planted' | 'model-labelled'
}

export interface Session {
  version: 1 | 2 | typeof SESSION_VERSION
  id: string
  system?: string
  messages: Message[]
  compactions?: Compaction[]
  trims?: Trim[]
  probes?: Probe[]
}

export const NEEDED = 'needed'

/** Whether the recording shows what its agent had after it let go of some history. */
export function hasReadableCompaction({ compactions = [], trims = [] }: Session): boolean {
  return trims.length > 0 || compactions.some(({ summary }) => summary?.trim())
}

/** The oldest version of the format that can hold the session, so that older releases open all that they can. */
export function versionOf({ compactions = [], probes = [], trims = [] }: Omit<Session, 'version'>): Session['version'] {
  if (trims.length > 0) return 3
  const isNewer = ({ kept, putBack, unseenTokens }: Compaction): boolean => Boolean(kept ?? putBack ?? unseenTokens)
  return compactions.some(isNewer) || probes.some(({ statement }) => statement !== undefined) ? 2 : 1
}
