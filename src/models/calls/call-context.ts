import type { SpendCap } from '../cost/spend-cap.js'
import type { Outcomes } from './outcomes.js'
import type { StopSwitch } from './stop-switch.js'

/** What all of a run's calls share, whether they go directly or in a batch. */
export interface CallContext {
  outcomes: Outcomes
  cap: SpendCap
  stops: StopSwitch
  retries: number
  timeoutMs: number
  warn(message: string): void
}
