import { EXTRACTIVE } from '../settings/model-settings.js'
import type { RunSettings } from '../settings/settings.js'

/** A strategy under a budget, as it is stored and as the CSVs show it. `budgetOf` and `labelOf` take it apart. */
export interface Arm {
  strategy: string
  window?: number
}

export type Budget =
  | { kind: 'window'; window: number }
  /** Whatever the agent had after its real compactions. */
  | { kind: 'recorded' }
  /** At each probe, as many tokens as the agent had there. */
  | { kind: 'matched' }

const MATCHED = '@recorded'

export function toArm(label: string, budget: Budget): Arm {
  if (budget.kind === 'window') return { strategy: label, window: budget.window }
  return { strategy: budget.kind === 'matched' ? label + MATCHED : label }
}

export function budgetOf({ strategy, window }: Arm): Budget {
  if (window !== undefined) return { kind: 'window', window }
  return { kind: strategy.endsWith(MATCHED) ? 'matched' : 'recorded' }
}

/** The strategy's label, whatever its budget. */
export function labelOf({ strategy }: Pick<Arm, 'strategy'>): string {
  return strategy.endsWith(MATCHED) ? strategy.slice(0, -MATCHED.length) : strategy
}

/** Stands for the window of the arms that have none, since the recording sets their size. */
export const AS_RECORDED = 'recorded'

/** An arm's window as `explain --window` and a page's address name it. */
export function windowName({ window }: Pick<Arm, 'window'>): string {
  return String(window ?? AS_RECORDED)
}

export function armKey({ strategy, window }: Arm): string {
  return `${window ?? ''}\t${strategy}`
}

export function strategyOf({ strategies }: RunSettings, arm: Arm): RunSettings['strategies'][number] | undefined {
  return strategies.find(({ label }) => label === labelOf(arm))
}

/** The SPEC behind an arm's summaries. Where the shipped recording lacks any of them, that is the stand-in. */
export function summarizerOf(settings: RunSettings, arm: Arm): string {
  const { standInAt } = strategyOf(settings, arm) ?? {}
  return standInAt?.some((window) => window === arm.window) ? EXTRACTIVE : settings.summarizer
}
