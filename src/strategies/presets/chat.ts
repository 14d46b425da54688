import { cutToLength } from '../../text/tokenizer.js'
import type { FunctionContext } from '../plugins/message-function.js'

/** An OpenAI chat message, as the harness writes it. */
export type ChatMessage = {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: string
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[]
  tool_call_id?: string
}

export interface Chat {
  system: ChatMessage[]
  history: ChatMessage[]
  /** The user's new message, if there is one. The agents compact before they take it in. */
  pending: ChatMessage[]
}

export function partChat(messages: readonly ChatMessage[]): Chat {
  const start = messages[0]?.role === 'system' ? 1 : 0
  const end = messages.length - (messages.at(-1)?.role === 'user' ? 1 : 0)
  return { system: messages.slice(0, start), history: messages.slice(start, end), pending: messages.slice(end) }
}

/** What the agent has so far passes the threshold, or the new message would overflow the window. */
export function isDue(
  { system, history, pending }: Chat,
  threshold: number,
  { budget, countTokens }: Pick<FunctionContext, 'budget' | 'countTokens'>,
): boolean {
  const tokens = countTokens([...system, ...history])
  return history.length > 0 && (tokens > threshold || tokens + countTokens(pending) > budget)
}

export function say(role: ChatMessage['role'], content: string): ChatMessage {
  return { role, content }
}

/** By a call's id, the name of its tool. */
export function toolNames(messages: readonly ChatMessage[]): Map<string | undefined, string> {
  return new Map(messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => [call.id, call.function.name])))
}

/** The first `head` and the last `tail` characters, where that leaves any out. */
export function withoutMiddle(text: string, head: number, tail: number): string {
  const start = cutToLength(text, Math.floor(head))
  const end = text.slice(cutToLength(text, Math.max(0, text.length - Math.floor(tail))).length)
  const cut = `${start}\n[${text.length - start.length - end.length} characters left out]\n${end}`
  return cut.length < text.length ? cut : text
}
