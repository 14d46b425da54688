import { isDeepStrictEqual } from 'node:util'
import { contextManager } from '../../src/agent/index.js'
import { MESSAGE_FORMATS } from '../../src/messages/formats.js'
import type { ProviderMessage } from '../../src/messages/message-format.js'
import { whyRejected } from '../../src/messages/why-rejected.js'
import type { Session } from '../../src/sessions/session.js'
import { memoizeWeakly, sum } from '../../src/support/collections.js'
import { loadTokenizer } from '../../src/text/tokenizer.js'
import { toTurns } from '../../src/turns/to-turns.js'
import { writeMessages } from '../../src/turns/write-messages.js'

/** For each format, what `contextManager` sends before every reply of the sessions. */
export async function* sentRequests(
  sessions: readonly Session[],
  budget: number,
): AsyncGenerator<{ format: string; requests: number; unchanged: number; faults: number }> {
  const countTokens = await loadTokenizer()
  for (const format of Object.values(MESSAGE_FORMATS)) {
    const totals = { requests: 0, tokens: 0, unchanged: 0, faults: 0 }
    for (const session of sessions) {
      // A breakpoint moves with every request, and is no part of what is cached.
      const manage = await contextManager({ format: format.name, budget, countTokens, cacheBreakpoints: 0 })
      const tokensOf = memoizeWeakly((message: ProviderMessage) => manage.countTokens([message]))
      const history = writeMessages(format, toTurns(session.messages, countTokens), session.system)
      let before: ProviderMessage[] = []
      for (const [index, { role }] of history.entries()) {
        if (role !== 'assistant' || index === 0) continue
        const sent = await manage(history.slice(0, index))
        const changed = sent.findIndex((message, at) => !isDeepStrictEqual(message, before[at]))
        const sizes = sent.map(tokensOf)
        totals.requests++
        totals.tokens += sum(sizes)
        totals.unchanged += sum(changed < 0 ? sizes : sizes.slice(0, changed))
        if (sum(sizes) > budget || whyRejected(format, sent)) totals.faults++
        before = sent
      }
    }
    yield { ...totals, format: format.name, unchanged: totals.unchanged / totals.tokens }
  }
}
