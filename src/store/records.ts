import type { Fate } from '../details/fate/fate.js'
import type { Fault, Spend, Usage } from '../models/model.js'
import type { Probe } from '../sessions/session.js'
import type { Source } from '../turns/turn.js'
import { type Arm, armKey } from './arm.js'

/** The line of a text in its session's file of texts, from 0. */
export type TextId = number

export type Status = 'ok' | 'refused' | 'error' | 'not-applicable'

export const CAUSES = [
  'never-summarized',
  'dropped-by-summarizer',
  'not-selected',
  'shed',
  'stale',
  'misread',
  'refused',
  'unknown',
  'paraphrased',
  'unclear',
] as const
export type Cause = (typeof CAUSES)[number]

export interface ReplayKey extends Arm {
  session: string
  /** From 1. */
  repeat: number
}

/** A message or a tool call. */
export interface StoredItem {
  id: string
  turn: number
  text: TextId
}

/** A probe, with all about it that is the same for every strategy. */
export interface ProbeInfo
  extends Pick<Probe, 'id' | 'kind' | 'question' | 'statement' | 'answers' | 'stale' | 'origin'> {
  /** The turn after which it is asked, from 0. */
  turn: number
  /** For a probe with no question: what the strategy was told instead. */
  query?: TextId
  evidence: StoredItem[]
  /** For a `needed` probe: where the agent went on to use it. */
  use?: StoredItem
  age?: number
  /** The question shares no content word with the evidence. */
  reworded?: boolean
  /** Who its evidence comes from. Absent without evidence, or where the run did not store it. */
  source?: Source | 'several'
}

export interface SessionRecord {
  type: 'session'
  session: string
  turns: number
  tokens: number
  /** Those that apply to it. */
  arms: Arm[]
  probes: ProbeInfo[]
  /** The probe writer's, whole. Asked again, it might write other questions under the same ids. */
  written?: Probe[]
  /** For each real compaction that put back more than the transcript shows, about how many tokens. */
  unseenTokens?: number[]
}

/** What calls cost by the service's counts, whether they were sent or came from the cache. */
export interface Charge {
  calls: number
  usage: Usage
  usd?: number
  batched?: boolean
  /** Replies that ran into `max_tokens`. */
  cut: number
}

export interface ReplayRecord extends ReplayKey {
  type: 'replay'
  status: Exclude<Status, 'refused'>
  error?: string
  fault?: Fault
  /** Absent for a strategy held to `recorded`'s size, which has a budget only at the probes. */
  totals?: ReplayTotals
  /** Absent where no model wrote the summaries. */
  summarizer?: Charge
  /** The calls made while a probe's context was assembled. They are the price of measuring, and in no total. */
  summarizerForProbes?: Charge
  /** Hashes of the sentences that a user's code itself sent to the extractive summarizer, which reads none of them. */
  wording?: string[]
}

export interface ReplayTotals {
  contexts: {
    tokens: number
    /** Of `tokens`, those that a prompt cache would have read, and written. */
    cacheRead: number
    cacheWrite: number
    refused: number
    /** Contexts that passed the budget without saying so. They are among the refused. */
    overruns: number
    /** The largest context in each run of `turnsPerSize` turns. */
    sizes: number[]
    turnsPerSize: number
  }
  summarizations: number
  summarizerTokens: number
  /** The turns after which the summarizer was called. */
  summarizedAt: number[]
  /** Some request to the summarizer held the run's prompt. A plugin may send its own instead. */
  promptSent: boolean
  /** For a strategy whose contexts are whole requests: those of turns and probes, and what their provider would say. */
  requests?: { count: number; invalid: number; firstInvalid?: string }
}

export interface Loss {
  cause: Cause
  detail: string
  /** The summarizer call, counted from 1, whose summary left it out. */
  summary?: number
}

/** One judge's word on whether a summary still states a detail. */
export interface FateVerdict {
  judge: string
  /** Absent where it gave none that could be read, or its quotation is not in the summary. */
  fate?: Fate
  /** Of the whole call, on the first of its probes. */
  charge?: Charge
}

export interface ProbeRecord extends ReplayKey {
  type: 'probe'
  probe: string
  status: Status
  /** Why it is an error or not applicable. */
  error?: string
  fault?: Fault
  retained?: boolean
  /** `retained` by the first scorer's rule, where that differs. See `SCORER`. */
  firstRule?: boolean
  /** `retained`, in the context for the query that the session really had. */
  unprompted?: boolean
  /** `retained`, had the summarizer taken no room and lost nothing. Absent where nothing was summarised. */
  ceiling?: boolean
  /** Of a retained value that replaced another: the context has the stale one too. */
  besideStale?: boolean
  evidenceKept?: boolean
  /** Absent for a probe with no evidence, and in runs of version 1. */
  fate?: Fate
  /** The context's words that come closest, where the evidence is not there word for word. */
  passage?: string
  /** For a fate that the rule left unclear: a sentence of the summary comes near it, and not only other text. */
  mayBeParaphrased?: boolean
  fateVerdicts?: FateVerdict[]
  /** Its fate is the rules' only because no judge gave one. */
  unjudged?: boolean
  /** The reply's score by match or by the benchmark's rule. */
  match?: number
  answer?: string
  reader?: Charge
  contextTokens?: number
  /** The context's blocks, as ranges of text ids: "0-12,40". */
  context?: string
  /** The summary that the context holds. */
  summary?: TextId
  /** The one that `loss` names, which may be an earlier one. */
  blamedSummary?: TextId
  /** Its evidence had been replaced by a summary. */
  compacted?: boolean
  /** Summarizer calls since its oldest evidence. */
  summariesSince?: number
  /** Why the context lacks the detail or, if its fate is not `lost`, only its words. */
  loss?: Loss
}

/** One judge's verdict on all the replies to one probe at one window. */
export interface VerdictRecord extends Omit<ReplayKey, 'strategy'> {
  type: 'verdict'
  probe: string
  judge: string
  /** From 0 to 3, by strategy. Absent where the verdict was unreadable or failed. */
  marks?: [strategy: string, mark: number][]
  error?: string
  fault?: Fault
  charge?: Charge
}

export interface SpendRecord extends Spend {
  type: 'spend'
}

/** The judge has had its trial. */
interface TrialRecord {
  type: 'trial'
  judge: string
}

interface WarningRecord {
  type: 'warning'
  message: string
}

/** A line of a run's log. Of two with the same key, the later stands. */
export type RunRecord =
  SessionRecord | ReplayRecord | ProbeRecord | VerdictRecord | SpendRecord | TrialRecord | WarningRecord

export function replayKey(key: ReplayKey): string {
  return `${key.session.length}\t${key.session}\t${key.repeat}\t${armKey(key)}`
}

export function probeKey(key: ReplayKey & { probe: string }): string {
  return `${replayKey(key)}\t${key.probe}`
}

export function verdictKey(key: Omit<VerdictRecord, 'type'>): string {
  return probeKey({ ...key, strategy: key.judge })
}

/** Judges mark from 0 to this. */
export const TOP_MARK = 3

/** Whether a probe's value, from 0 to 1, counts as a miss. */
export function isMiss(value: number): boolean {
  return value < 0.5
}
