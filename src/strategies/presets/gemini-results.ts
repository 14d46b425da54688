import { sum } from '../../support/collections.js'
import type { FunctionContext } from '../functions/message-function.js'
import { type ChatMessage, toolNames, withoutMiddle } from './chat.js'
import { scaled } from './define-preset.js'

const PROTECTED_TOKENS = 50_000
const LEAST_MASKED_TOKENS = 30_000
const LONGEST_CUT_RESULT = 40_000
const MASKED = '[Masked. Its start and end:]\n'

// Gemini CLI's own tools, and what other agents call them.
const NEVER_MASKED = /^(activate_?)?skill$|^ask_?user|^(enter|exit)_?plan_?mode$/i
const SHELL = /shell|^bash$|^exec_command$/i

/** Once enough tool output has aged, each result of it shrinks to a preview. The last step's results are not counted. */
export function maskOldResults(history: ChatMessage[], context: FunctionContext): ChatMessage[] {
  const names = toolNames(history)
  const toolOf = (result: ChatMessage): string => names.get(result.tool_call_id) ?? ''
  const settled = history.slice(0, history.findLastIndex(({ role }) => role !== 'tool') + 1)
  const maskable = settled.filter((one) => !one.content.startsWith(MASKED) && !NEVER_MASKED.test(toolOf(one)))
  const old = unprotected(maskable, context)
  const tokens = sum([...old].map(({ content }) => context.countTokens(content)))
  if (tokens < scaled(LEAST_MASKED_TOKENS, context.budget)) return history
  return history.map((message) => {
    if (!old.has(message)) return message
    const content = MASKED + preview(message.content, toolOf(message))
    return content.length < message.content.length ? { ...message, content } : message
  })
}

/** At a compaction, a long result that is not among the newest keeps its first fifth and its end. */
export function cutOldResults(history: ChatMessage[], context: FunctionContext): ChatMessage[] {
  const old = unprotected(history, context)
  const length = scaled(LONGEST_CUT_RESULT, context.budget)
  return history.map((message) =>
    old.has(message) ? { ...message, content: withoutMiddle(message.content, length * 0.2, length * 0.8) } : message,
  )
}

/** The results beyond the newest tool output. The one that crosses the line is among them. */
function unprotected(messages: readonly ChatMessage[], { budget, countTokens }: FunctionContext): Set<ChatMessage> {
  const results = messages.filter(({ role }) => role === 'tool')
  let room = scaled(PROTECTED_TOKENS, budget)
  const crossing = results.findLastIndex(({ content }) => {
    room -= countTokens(content)
    return room < 0
  })
  return new Set(results.slice(0, crossing + 1))
}

function preview(result: string, tool: string): string {
  if (!SHELL.test(tool)) return withoutMiddle(result, 250, 250)
  const lines = result.split('\n')
  if (lines.length <= 20) return result
  return [...lines.slice(0, 10), `[${lines.length - 20} lines left out]`, ...lines.slice(-10)].join('\n')
}
