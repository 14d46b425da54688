import { BUILT_IN } from './built-in/index.js'
import { recorded, restored } from './built-in/recorded.js'
import { clearToolUses } from './presets/clear-tool-uses.js'
import { codex } from './presets/codex.js'
import { geminiCli } from './presets/gemini-cli.js'
import { pi } from './presets/pi.js'
import type { Strategy } from './strategy.js'

/** Real agents' policies. Unlike the built-in strategies, they overrun a window where their agent would. */
export const PRESETS: readonly (Strategy & { follows: string })[] = [codex, geminiCli, pi, clearToolUses]

/** All that can be chosen by name. The last two stand for those that are made anew from each session. */
export const NAMED_STRATEGIES: readonly Strategy[] = [...BUILT_IN, ...PRESETS, recorded([]), restored([], [])]
