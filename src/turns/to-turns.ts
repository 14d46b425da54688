import { groupHistoryIntoTurns } from '../core/index.js'
import { memoize } from '../support/collections.js'
import type { CountTokens } from '../tokens/tokenizer.js'
import { type PlainMessage, type ProviderMessage, toPlainMessages } from './plain-messages.js'
import { renderCall, renderDay, renderMessage, renderResult } from './render.js'
import type { Item, Turn, TurnMessage, TurnToolCall } from './turn.js'

export type { PlainMessage }

/**
 * Groups messages into turns, and renders and counts each message and tool call once.
 * Providers' messages are converted; pass a tool's result together with its call.
 * To go on from earlier turns, pass the last of them as `previous`.
 */
export function toTurns<Given extends ProviderMessage>(
  given: readonly (PlainMessage | Given)[],
  countTokens: CountTokens,
  previous?: Turn,
): Turn[] {
  const messages = toPlainMessages(given)
  const dateLineOf = memoize((day: string) => `[${renderDay(day)}]\n`)
  const turns: Turn[] = []
  let index = previous ? previous.index + 1 : 0
  let position = (previous?.items.at(-1)?.position ?? -1) + 1
  let open: { messages: TurnMessage[]; calls: TurnToolCall[] } = { messages: [], calls: [] }

  const nextItem = (text: string, at: string | undefined): Item => ({
    turn: index,
    createdAt: String(position).padStart(10, '0'),
    position: position++,
    text,
    tokens: countTokens(text),
    dateLine: at ? dateLineOf(at.slice(0, 10)) : undefined,
  })

  for (const [place, message] of messages.entries()) {
    const { role, content, at, toolCalls = [] } = message
    // Spreads come last: V8 gives an object that starts with one a shape of its own, and every read of it is then slow.
    open.messages.push({ role, content, ...nextItem(renderMessage(message), at) })
    for (const { name, args, result } of toolCalls) {
      const callText = renderCall({ name, args })
      open.calls.push({ tool: name, args, result, callText, ...nextItem(callText + renderResult(result), at) })
    }
    if (role !== 'assistant' && place < messages.length - 1) continue
    // One turn at a time, since the core searches all the turns that it is given for each call.
    const items = [...open.messages, ...open.calls].sort((a, b) => a.position - b.position)
    for (const turn of groupHistoryIntoTurns(open.messages, open.calls)) turns.push({ index: index++, items, ...turn })
    open = { messages: [], calls: [] }
  }
  return turns
}
