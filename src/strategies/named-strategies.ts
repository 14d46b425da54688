import { BUILT_IN } from './built-in/index.js'
import { recorded, restored } from './built-in/recorded.js'
import { PRESETS } from './presets/index.js'
import type { Strategy } from './strategy.js'

/** All that can be chosen by name. The last two stand for those that are made anew from each session. */
export const NAMED_STRATEGIES: readonly Strategy[] = [...BUILT_IN, ...PRESETS, recorded([]), restored([], [])]
