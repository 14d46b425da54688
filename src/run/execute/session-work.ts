import type { LimitFunction } from 'p-limit'
import type { Summarize } from '../../core/summarise-turns.js'
import type { ModelRequest, ModelRole, Reply } from '../../models/model.js'
import type { Recording } from '../../models/recording.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import type { Session } from '../../sessions/session.js'
import type { Manifest } from '../../store/manifest.js'
import type { Charge, RunRecord } from '../../store/records.js'
import type { Results } from '../../store/run-log.js'
import type { TextTable } from '../../store/texts.js'
import type { Corpus } from '../../text/corpus.js'
import type { CountTokens } from '../../text/tokenizer.js'
import type { Timeline } from '../../turns/timeline.js'
import type { OpenStrategy } from '../open-strategies.js'

/** The run's log and models, which the main thread holds. */
export interface RunServices {
  emit(record: RunRecord): void
  ask(spec: string, role: ModelRole): (request: ModelRequest) => Promise<Reply & { charge: Charge }>
  stopped(): boolean
  /** Ends the run with this error, once the calls in flight are counted. */
  fail(error: unknown): void
  signal?: AbortSignal
}

/** What the thread that works on a session gives it. */
export interface Host extends RunServices {
  strategies: readonly OpenStrategy[]
  /** Bounds the replays under way, and the prompts that are built but not yet answered. */
  limitReplays: LimitFunction
  limitPrompts: LimitFunction
}

/** What all the work on one session shares. Its memory goes with the session. */
export interface SessionWork extends Host, Pick<Manifest, 'settings' | 'prompt' | 'compactedOnly'> {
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
