import type { LimitFunction } from 'p-limit'
import type { Summarize } from '../../core/summarise-turns.js'
import { CallDeferred, CallFailed, type Fault, type ModelRole, RunStopped } from '../../models/model.js'
import type { ProbeFacts } from '../../scoring/context/probe-facts.js'
import type { Session } from '../../sessions/session.js'
import type { Manifest } from '../../store/manifest.js'
import type { RunRecord } from '../../store/records.js'
import type { Results } from '../../store/run-log.js'
import type { TextTable } from '../../store/texts.js'
import type { Strategy } from '../../strategies/strategy.js'
import { messageOf } from '../../support/errors.js'
import type { CountTokens } from '../../tokens/tokenizer.js'
import type { Timeline } from '../../turns/timeline.js'
import type { ChargedAsk } from './charges.js'

/** What all the work of a run shares. */
export interface RunContext {
  dir: string
  manifest: Manifest
  strategies: ReadonlyMap<string, Strategy>
  count: CountTokens
  results: Results
  log(record: RunRecord): void
  warn(message: string): void
  ask(spec: string, role: ModelRole): ChargedAsk
  stopped(): boolean
  /** Bounds the replays under way, and the prompts that are built but not yet answered. */
  limitReplays: LimitFunction
  limitPrompts: LimitFunction
}

/** What all the work on one session shares. Its memory goes with the session. */
export interface SessionContext extends RunContext {
  session: Session
  timeline: Timeline
  probes: ProbeFacts[]
  texts: TextTable
  countTokens: CountTokens
  normalised(text: string): string
  extractive: Summarize
}

/** What to store of a failure. Nothing where the work is only put off, by a batch or by a stop. */
export function failureOf(error: unknown): { error: string; fault?: Fault } | undefined {
  if (error instanceof CallDeferred || error instanceof RunStopped) return undefined
  if (error instanceof CallFailed) return { error: error.message, fault: error.fault }
  return { error: `The strategy threw: ${messageOf(error)}` }
}
