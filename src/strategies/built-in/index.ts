import { steady } from '../steady/steady.js'
import type { Strategy } from '../strategy.js'
import { full, naive, none } from './baselines.js'
import { compact } from './compact.js'
import { hybrid } from './hybrid.js'
import { mask } from './mask.js'
import { ranked } from './ranked.js'
import { compactRolling } from './rolling-summary.js'
import { tail } from './tail.js'
import { thrift } from './thrift.js'
import { userMessages } from './user-messages.js'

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
