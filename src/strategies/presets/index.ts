import type { Strategy } from '../strategy.js'
import { clearToolUses } from './clear-tool-uses.js'
import { codex } from './codex.js'
import { geminiCli } from './gemini-cli.js'
import { pi } from './pi.js'

/** Real agents' policies. Unlike the built-in strategies, they overrun a window where their agent would. */
export const PRESETS: readonly (Strategy & { follows: string })[] = [codex, geminiCli, pi, clearToolUses]
