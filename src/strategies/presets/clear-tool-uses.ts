import type { FunctionContext } from '../plugins/message-function.js'
import { type Auto, type ChatMessage, definePreset, scaled, toolNames } from './define-preset.js'

const PLACEHOLDER = '[cleared]'

type ClearingSettings = {
  trigger: Auto
  keepResults: number
  clearAtLeastTokens: number
  clearInputs: boolean
  /** Names, parted by commas or spaces. */
  excludeTools: string
}

/** Past the trigger, all but the newest tool results give way to a placeholder. The calls stay, and no model is asked. */
function clear(
  messages: ChatMessage[],
  { budget, countTokens, parameters }: FunctionContext<ClearingSettings>,
): ChatMessage[] {
  const { trigger, keepResults, clearAtLeastTokens, clearInputs, excludeTools } = parameters
  const tokens = countTokens(messages)
  if (tokens <= (trigger === 'auto' ? scaled(100_000, budget) : trigger * budget)) return messages

  const excluded = excludeTools.split(/[\s,]+/)
  const uses = [...toolNames(messages)]
  const older = uses.slice(0, Math.max(0, uses.length - keepResults))
  const ids = new Set(older.flatMap(([id, tool]) => (excluded.includes(tool) ? [] : id)))
  const cleared = messages.map((message) => {
    if (ids.has(message.tool_call_id)) return { ...message, content: PLACEHOLDER }
    if (!clearInputs || !message.tool_calls) return message
    const tool_calls = message.tool_calls.map((call) =>
      ids.has(call.id) ? { ...call, function: { ...call.function, arguments: '{}' } } : call,
    )
    return { ...message, tool_calls }
  })
  return clearAtLeastTokens > 0 && tokens - countTokens(cleared) < clearAtLeastTokens ? messages : cleared
}

export const clearToolUses = definePreset<ClearingSettings>(clear, {
  name: 'clear-tool-uses',
  description: "Anthropic's context editing: past the trigger, clears all but the newest results.",
  follows: "Anthropic's clear_tool_uses_20250919",
  // The API edits each request afresh: the client goes on sending the whole history.
  history: 'full',
  parameters: { trigger: 'auto', keepResults: 3, clearAtLeastTokens: 0, clearInputs: false, excludeTools: '' },
})
