import { steady } from '../steady/steady.js'
import type { Strategy } from '../strategy.js'
import { compact } from './compact.js'
import { compactRolling } from './compact-rolling.js'
import { full } from './full.js'
import { hybrid } from './hybrid.js'
import { mask } from './mask.js'
import { naive } from './naive.js'
import { none } from './none.js'
import { ranked } from './ranked.js'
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
