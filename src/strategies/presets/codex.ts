import { say } from '../../messages/message-format.js'
import { cutToTokens } from '../../text/tokenizer.js'
import type { FunctionContext } from '../plugins/message-function.js'
import { type Auto, type ChatMessage, definePreset, isDue, partChat, scaled, withoutMiddle } from './define-preset.js'

const PROMPT = `Another model will take this work over, and will see little of it but your note. Write that note now, short and in clear parts:
- how far the work has come, and what was decided
- the circumstances, limits and wishes of the user that still hold
- what is left to do
- any data, example or reference that the rest depends on`
const PREAMBLE = 'A model that worked on this before you left the note below. Go on from where it stopped.\n'

type CodexSettings = { trigger: number; keepTokens: Auto }

/** Keeps the user's newest messages, and then a summary of everything. No reply, call or result survives. */
async function compact(messages: ChatMessage[], context: FunctionContext<CodexSettings>): Promise<ChatMessage[]> {
  const { budget, countTokens, prompt, summarize, parameters } = context
  const chat = partChat(messages)
  if (!isDue(chat, parameters.trigger * budget, context)) return messages

  const { system, history, pending } = chat
  const request = say('user', prompt)
  const shown = newestWithin(history, budget - countTokens([...system, request]), countTokens)
  const summary = await summarize([...system, ...shown, request])
  const keep = parameters.keepTokens === 'auto' ? scaled(20_000, budget) : parameters.keepTokens
  return [...system, ...newestOfUser(history, keep, countTokens), say('user', PREAMBLE + summary), ...pending]
}

function newestOfUser(history: ChatMessage[], tokens: number, count: FunctionContext['countTokens']): ChatMessage[] {
  const kept: ChatMessage[] = []
  let room = tokens
  for (const { role, content } of history.toReversed()) {
    if (role !== 'user' || content.startsWith(PREAMBLE)) continue
    const fitting = cutToTokens(content, room, count)
    if (fitting.trim()) kept.unshift(say('user', fitting))
    if (fitting !== content) break
    room -= count(content)
  }
  return kept
}

/** What the summarizer's window takes: the oldest messages go first, a call together with its results. */
function newestWithin(history: ChatMessage[], room: number, count: FunctionContext['countTokens']): ChatMessage[] {
  if (count(history) <= room) return history
  // Codex cuts a long result as it records it. Left whole, one would push all else out of a small window.
  const side = Math.max(0, room / 2)
  const cut = history.map((one) =>
    one.role === 'tool' ? { ...one, content: withoutMiddle(one.content, side, side) } : one,
  )
  let [start, tokens] = [cut.length, 0]
  for (let index = cut.length - 1; index >= 0; index--) {
    if (cut[index]?.role === 'tool') continue
    tokens += count(cut.slice(index, start))
    if (tokens > room && start < cut.length) break
    start = index
  }
  return cut.slice(start)
}

export const codex = definePreset<CodexSettings>(compact, {
  name: 'codex',
  description: "Codex CLI's policy: the user's newest messages, then a summary of everything.",
  follows: "Codex CLI's local compaction as of December 2026",
  parameters: { trigger: 0.9, keepTokens: 'auto' },
  prompt: PROMPT,
  wording: [PREAMBLE],
})
