import type { Interval, Measure } from '../../stats/clustered-mean.js'
import type { Arm } from '../../store/arm.js'
import type { Cause } from '../../store/records.js'

export const COMPARISON_VERSION = 1

/** The sorts of probe that are judged. Abstention probes are not: an empty context gets them all right. */
export const JUDGED_GROUPS = ['question', 'statement', 'needed'] as const
export type JudgedGroup = (typeof JUDGED_GROUPS)[number]

export type Verdict = 'pass' | 'regression' | 'inconclusive'

/** Both are shares: 0.05 is five points, 0.25 a quarter more tokens. */
export interface Limits {
  margin: number
  maxCostIncrease: number
}

/**
 * A share on the probes that both sides have. `mean` is after less before. `low` and `high` are each a one-sided 95%
 * bound, and are absent with one session.
 */
export interface Change extends Measure {
  before: number
  after: number
}

/** What is not known is absent. */
export interface BeforeAndAfter {
  before?: number
  after?: number
}

/** Replay and summarizer tokens for one repeat. `growth` is after over before, less 1, with one-sided 95% bounds. */
export interface TokenGrowth extends Partial<Interval> {
  before: number
  after: number
  growth: number
}

/** A probe's value on each side, from 0 to 1, averaged over repeats. */
export interface ProbeChange {
  session: string
  probe: string
  kind: string
  group: JudgedGroup
  /** Its evidence is the user's own words. */
  fromUser?: boolean
  before: number
  after: number
  /** These come from a full run: a baseline holds no transcript text. */
  question?: string
  statement?: string
  expected?: string[]
  /** The words of the old context, and of the new, that a judge quoted or that come closest. */
  passages?: { before?: string; after?: string }
  /** Why the worse side missed it. */
  cause?: Cause
}

/** What would settle an inconclusive result. */
export interface Shortfall {
  /** About how many more. Absent where no practical number would. */
  sessions?: number
  repeatsMayHelp?: boolean
}

export interface ArmComparison extends Arm {
  /** `not-compared` where the two sides share no probe to judge on, or a prompt gate's prompt was never sent. */
  verdict: Verdict | 'not-compared'
  /** Why, in a sentence or two, with what would settle it. */
  reason: string
  /** On the probes that the verdict rests on. */
  difference?: Change
  /** On the `needed` probes among them, unless they are all there is. */
  needed?: Change
  /** On those whose evidence is the user's own words. */
  fromUser?: Change
  byGroup: (Change & { group: JudgedGroup })[]
  /** `needed` is among the kinds only where it is all there is. */
  byKind: (Change & { kind: string })[]
  tokens?: TokenGrowth
  summarizations: BeforeAndAfter
  costUsd: BeforeAndAfter
  /** Of every group. The largest change comes first and, among equals, what a user would mind most. */
  lost: ProbeChange[]
  gained: ProbeChange[]
  /** By session, the ids of the other probes that were judged. */
  unchanged: Record<string, string[]>
  /** Probes that are left out because only one side has a score for them. */
  unpaired: number
  notJudged: NotJudged
  /** Its code sends the summarizer other words than before, and no model read them. */
  promptUnread?: boolean
  toSettle?: Shortfall
}

export interface ComparedSide {
  /** What it is, for a reader: a prompt's file, a git revision or a folder. */
  name: string
  /** The folder of the full run. A baseline has none. */
  dir?: string
  promptHash: string
  repeats: number
}

/** Two runs compared probe by probe. It is plain data, and is what gate.json holds. */
export interface Comparison {
  version: typeof COMPARISON_VERSION
  /** The worst of the arms' verdicts. `incomplete`, with no arms, where a side has errors or missing rows. */
  verdict: Verdict | 'incomplete'
  /** Why, in a sentence or two. */
  reason: string
  limits: Limits
  /**
   * What a question's value is: a reader's score; without a reader its fate, as for statements and `needed` probes; or
   * literal retention, where no model summarizes or a side is of format version 1 and has no fates.
   */
  basis: 'score' | 'fate' | 'retained'
  /** The first of the groups that has a probe to which the metric applies. The others are judged with it. */
  judgedOn: JudgedGroup
  promptChanged: boolean
  /** A prompt is on trial, so arms that use it are judged only on probes whose evidence was compacted on either side. */
  compactedOnly: boolean
  before: ComparedSide
  after: ComparedSide
  /** One for each strategy and window. */
  arms: ArmComparison[]
  /** What differs between the two sides, in words. */
  changes: string[]
  caveats: string[]
}

/** Sessions in which compaction never fired, so that they say nothing of a prompt. */
export interface ShortSessions {
  sessions: string[]
}

/** What both sides ran, and the verdict does not rest on. */
export interface NotJudged {
  /** Probes whose evidence both sides still had word for word. */
  notCompacted: number
  /** Probes with a value on neither side. */
  unscored: number
  tooShort?: ShortSessions
}
