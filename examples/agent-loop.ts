import { loadTokenizer, type PlainMessage, ranked, rememberCounts, type Turn, toTurns } from 'bothways'

/** Your model call: it gets the chosen history and the new message, and returns its reply with any tool calls. */
export type Respond = (history: string, message: string) => Promise<Pick<PlainMessage, 'content' | 'toolCalls'>>

/** An agent whose history never passes `capacity` tokens, however long it runs. */
export async function startAgent(respond: Respond, capacity: number): Promise<(message: string) => Promise<string>> {
  const countTokens = rememberCounts(await loadTokenizer())
  const memory = ranked.start({
    capacity,
    countTokens,
    summarize: () => Promise.reject(new Error('ranked needs none')),
  })
  let last: Turn | undefined

  return async (message) => {
    const { blocks } = await memory.assemble(message, capacity - countTokens(message))
    const reply = await respond(blocks.join(''), message)
    const exchange: PlainMessage[] = [
      { role: 'user', content: message },
      { role: 'assistant', ...reply },
    ]
    for (const turn of toTurns(exchange, countTokens, last)) {
      await memory.observe(turn)
      last = turn
    }
    return reply.content
  }
}
