import { chatRequest, messageArray, messageLines, tauBench } from './chat/chat.js'
import { chatGpt } from './chat/chatgpt.js'
import { shareGpt } from './chat/sharegpt.js'
import { sweAgent } from './chat/swe-agent.js'
import { claudeCode } from './claude-code/claude-code.js'
import { codex } from './codex/codex.js'
import type { Format } from './format.js'
import { geminiCli } from './gemini/gemini.js'
import { pi } from './pi/pi.js'

/** In the order in which they are tried: those with the most particular marks first. */
export const TRANSCRIPT_FORMATS: readonly Format[] = [
  claudeCode,
  codex,
  pi,
  geminiCli,
  chatGpt,
  sweAgent,
  tauBench,
  shareGpt,
  chatRequest,
  messageArray,
  messageLines,
]
