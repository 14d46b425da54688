import type { Format } from '../format.js'
import { chatRequest, messageArray, messageLines, tauBench } from './chat.js'
import { chatGpt } from './chatgpt.js'
import { claudeCode } from './claude-code.js'
import { codex } from './codex.js'
import { pi } from './pi.js'
import { shareGpt } from './sharegpt.js'
import { sweAgent } from './swe-agent.js'

/** In the order in which they are tried: those with the most particular marks first. */
export const TRANSCRIPT_FORMATS: readonly Format[] = [
  claudeCode,
  codex,
  pi,
  chatGpt,
  sweAgent,
  tauBench,
  shareGpt,
  chatRequest,
  messageArray,
  messageLines,
]
