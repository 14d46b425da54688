import type { LimitFunction } from 'p-limit'
import type { Summarize } from '../../core/summarise-turns.js'
import {
  CallDeferred,
  CallFailed,
  type Fault,
  type ModelRequest,
  type ModelRole,
  type Reply,
  RunStopped,
} from '../../models/model.js'
import type { Recording } from '../../models/recording.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import type { Session } from '../../sessions/session.js'
import type { Manifest } from '../../store/manifest.js'
import type { Charge, RunRecord } from '../../store/records.js'
import type { Results } from '../../store/run-log.js'
import type { TextTable } from '../../store/texts.js'
import { StrategyFailed } from '../../strategies/strategy.js'
import { messageOf } from '../../support/errors.js'
import type { Corpus } from '../../text/corpus.js'
import type { CountTokens } from '../../text/tokenizer.js'
import type { Timeline } from '../../turns/timeline.js'
import type { OpenStrategy } from '../open-strategies.js'

/** The run's log and models, which the main thread holds. */
export interface Caller {
  emit(record: RunRecord): void
  ask(spec: string, role: ModelRole): (request: ModelRequest) => Promise<Reply & { charge: Charge }>
  stopped(): boolean
  /** Ends the run with this error, once the calls in flight are counted. */
  fail(error: unknown): void
  signal?: AbortSignal
}

/** What the thread that works on a session gives it. */
export interface Host extends Caller {
  strategies: readonly OpenStrategy[]
  /** Bounds the replays under way, and the prompts that are built but not yet answered. */
  limitReplays: LimitFunction
  limitPrompts: LimitFunction
}

/** What all the work on one session shares. Its memory goes with the session. */
export interface SessionContext extends Host, Pick<Manifest, 'settings' | 'prompt' | 'compactedOnly'> {
  /** This session's, with all that it has emitted. */
  results: Results
  /** Those that say what a summary still states. */
  fateJudges: readonly string[]
  session: Session
  timeline: Timeline
  probes: ProbeFacts[]
  texts: TextTable
  countTokens: CountTokens
  corpus: Corpus
  extractive: Summarize
  /** Where the summarizer is nothing but a recording. */
  recording?: Recording
}

/** What to store of a failure. Nothing where the work is only put off, by a batch or by a stop. */
export function failureOf(error: unknown): { error: string; fault?: Fault } | undefined {
  if (error instanceof CallDeferred || error instanceof RunStopped) return undefined
  if (error instanceof CallFailed) return { error: error.message, fault: error.fault }
  if (error instanceof StrategyFailed) return { error: error.message }
  return { error: `The strategy threw: ${messageOf(error)}` }
}

/** Like `Promise.all`, but a failure waits for the other calls, so that none is paid for after the log has closed. */
export async function allFinished<T extends readonly unknown[] | []>(
  calls: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(calls)
  return Promise.all(calls)
}
