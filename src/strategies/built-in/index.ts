import { steady } from '../steady/steady.js'
import type { Strategy } from '../strategy.js'
import { full, naive, none } from './baselines.js'
import { compact } from './compact.js'
import { hybrid, ranked } from './ranked.js'
import { compactRolling } from './rolling-summary.js'
import { mask, tail, userMessages } from './tail.js'
import { thrift } from './thrift.js'

/** All but `recorded`, which is made anew from each session. */
export const BUILT_IN: readonly Strategy[] = [
  compact,
  thrift,
  naive,
  tail,
  compactRolling,
  ranked,
  steady,
  hybrid,
  mask,
  userMessages,
  none,
  full,
]
