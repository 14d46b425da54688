import type { DetailKind } from '../details/detail.js'
import type { Fate, FateFinding } from '../details/fate/fate.js'
import type { Skipped } from '../sessions/read/damage.js'
import type { EventKind } from './events/event.js'
import type { Rereads } from './rereads.js'

/** Where in a session something stands. */
export interface Place {
  /** The id of the message or tool call. */
  id: string
  /** From 1. */
  turn: number
  by: 'user' | 'assistant' | 'system' | 'tool'
  /** ISO 8601. */
  at?: string
}

/** What one compaction made of a detail. */
export interface DetailFate extends FateFinding {
  compaction: number
  /** How many compactions the detail has been through, this one included. */
  compactionsSince: number
  /** Whether it is one of this compaction's details. If not, it was looked up only to find which summary dropped it. */
  counted: boolean
  /** A model settled it, where the rule found it unclear. */
  judged?: boolean
}

/** A detail, followed across the compactions after it. */
export interface AuditedDetail {
  kind: DetailKind
  text: string
  /** The part of `text` that was looked for. */
  point: string
  /** How much a user would mind its loss, from 0 to 1. */
  weight: number
  said: Place
  /** In order. A compaction whose summary is unreadable has none. */
  fates: DetailFate[]
  /** The compaction that dropped it. */
  lostIn?: number
  /** Of a loss, from 0 to 1: its weight, less for each doubt that it is real or that it still mattered. */
  gravity?: number
  /** The first message that says it again, between the loss and the next compaction. */
  saidAgain?: { place: Place; passage: string }
  /** The index, among its session's events, of the first that repeats it. */
  event?: number
}

export interface AuditEvent {
  kind: EventKind
  compaction: number
  text: string
  /** Why it is an event, as a sentence. */
  reason: string
  /** Absent for what stands in the summary. */
  place?: Place
  /** What it repeats. */
  earlier?: Place
}

export interface AuditedCompaction {
  /** From 1. */
  number: number
  /** The last message or tool call before it. */
  after: Place
  /** Absent where it is encrypted, or was not recorded. */
  summary?: string
  /** What the agent had, as far as the transcript shows. */
  tokensBefore: number
  tokensAfter?: number
  /** About how much more was put back than the transcript shows. */
  unseenTokens?: number
  /** The summary tells of work that the transcript does not hold. */
  historyMissing: boolean
  /** How many of its details met each fate. Absent with the summary. */
  fates?: Record<Fate, number>
  /** An earlier session has this same compaction, and it is counted there. */
  countedIn?: string
  /** How many of those lost the `restore` hook would have put back, and the size of its text. Absent with the summary. */
  restored?: { losses: number; tokens: number }
  rereadBefore: Rereads
  rereadAfter: Rereads
}

/** A session that has at least one compaction. */
export interface AuditedSession {
  id: string
  /** Absent for a session that was passed as an object. */
  file?: string
  /** The start of the user's first message, by which they know the session. */
  opening?: string
  /** The first session of those that share its history. They count as one in an interval. */
  cluster?: string
  turns: number
  compactions: AuditedCompaction[]
  /** In the order in which they were said. */
  details: AuditedDetail[]
  events: AuditEvent[]
}

export interface Audit {
  /** How many sessions were read, with a compaction or without. */
  sessionsRead: number
  sessions: AuditedSession[]
  /** Input that was left out as unreadable, if any was. */
  skipped?: Skipped
  /** How many compactions were left out as copies of those in earlier sessions. */
  copies?: number
  /** The most details of one compaction. */
  detailLimit: number
  judging?: Judging
}

/** What the judges made of the details that the rule left unclear. */
export interface Judging {
  judges: string[]
  asked: number
  settled: number
  /** How many calls gave no reply, and why. */
  failed: number
  failure?: string
  /** Unknown where a judge has no price. */
  usd?: number
}

/** Each compaction once, with the first session that has it. */
export function ownCompactions({ compactions }: AuditedSession): AuditedCompaction[] {
  return compactions.filter(({ countedIn }) => countedIn === undefined)
}
