import type { Pairing } from '../../scoring/pairings.js'
import type { ArmRows, ArmSummary } from '../../scoring/summarize-run.js'
import type { LookOf } from './looks.js'

/** The strategies at one window, which is what the page shows at a time. */
export interface View {
  window?: number
  arms: ArmRows[]
  summaries: ArmSummary[]
  pairs: readonly Pairing[]
  /** What fidelity stands for, as a title. */
  basis: string
  lookOf: LookOf
}
