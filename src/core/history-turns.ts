export interface RelevanceMessage {
  role: string
  content: string
  /** Sorts as text. */
  createdAt: string
}

export interface RelevanceToolCall {
  createdAt: string
  tool?: string
  args?: unknown
}

export interface HistoryTurn<
  M extends RelevanceMessage = RelevanceMessage,
  TC extends RelevanceToolCall = RelevanceToolCall,
> {
  /** The messages' contents and the calls' names and arguments. Never a tool's result. */
  qa: string
  createdAt: string
  messages: M[]
  toolCalls: TC[]
}

const ARG_TEXT_LENGTH = 200

export function argText(args: unknown): string {
  if (args === null || args === undefined) return ''
  try {
    return JSON.stringify(args)?.slice(0, ARG_TEXT_LENGTH) ?? ''
  } catch {
    return ''
  }
}

/** Every assistant message ends a turn; the messages left over form an open one. */
export function groupHistoryIntoTurns<M extends RelevanceMessage, TC extends RelevanceToolCall>(
  messages: readonly M[],
  toolCalls: readonly TC[] = [],
): HistoryTurn<M, TC>[] {
  const turns: HistoryTurn<M, TC>[] = []
  let open: M[] = []
  for (const [index, message] of messages.entries()) {
    open.push(message)
    if (message.role !== 'assistant' && index < messages.length - 1) continue
    const qa = open.map(({ content }) => content).join('\n')
    turns.push({ qa, createdAt: message.createdAt, messages: open, toolCalls: [] })
    open = []
  }
  for (const call of toolCalls) {
    const turn = turns.findLast(({ messages: [first] }) => first !== undefined && first.createdAt <= call.createdAt)
    if (!turn) continue
    turn.toolCalls.push(call)
    if (call.tool) turn.qa += `\n${call.tool} ${argText(call.args)}`
  }
  return turns
}
