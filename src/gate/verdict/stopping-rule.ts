import { CONFIDENCE } from '../defaults.js'
import type { ArmComparison, Comparison } from './comparison.js'

/** A false regression has three ways to come about, which have to stay under 5% together. */
const RISK = { pass: 1 - CONFIDENCE, overall: 0.028, vital: 0.012, parts: 0.002 }
/** Looks at the same growing data tend to agree, so three need each risk divided by 2.5 and not by 3, much as in Pocock's rule. */
const LOOKS_EXPONENT = 0.85

/** The confidence that each one-sided bound needs, where the verdict is asked for so many times. */
export function confidenceFor(test: keyof typeof RISK, looks: number, tests = 1): number {
  return 1 - RISK[test] / tests / looks ** LOOKS_EXPONENT
}

/** Whether another repeat could give an arm its verdict. Two repeats tell the noise too poorly to give up on their word. */
export function wantsRepeats({ verdict, toSettle, repeatsDiffer }: ArmComparison): boolean {
  return (
    verdict === 'inconclusive' && toSettle !== undefined && (toSettle.repeats !== undefined || repeatsDiffer === true)
  )
}

export function isOpen({ verdict, arms }: Comparison): boolean {
  return verdict === 'inconclusive' && arms.some(wantsRepeats)
}
