import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { expect, it, onTestFinished } from 'vitest'
import { z } from 'zod'
import { openai } from '../src/messages/formats.js'
import { whyRejected } from '../src/messages/why-rejected.js'
import { loadTokenizer } from '../src/text/tokenizer.js'
import { renderMessages } from '../src/turns/read-messages.js'
import { lines } from '../test/agent-histories.js'
import { startServer } from '../test/loopback-server.js'
import { work } from './ai-sdk-agent.js'

it('runs a tool loop of the AI SDK within its budget, and finds an early result again', async () => {
  const STEPS = 30
  const server = await startServer({
    reply({ body }) {
      const at = server.requests.length
      const read = (page) => ({ id: `c${page}`, name: 'read', args: { page } })
      if (at <= STEPS) return { text: '', calls: [read(2 * at), read(2 * at + 1)] }
      if (at === STEPS + 1)
        return { text: '', calls: [{ id: 's', name: 'search_history', args: { query: 'who owns the socket' } }] }
      return /pid \d+/.exec(body.messages.find(({ tool_call_id }) => tool_call_id === 's').content)?.[0] ?? 'Unknown.'
    },
  })
  onTestFinished(() => server.close())
  const model = createOpenAICompatible({ name: 'loopback', baseURL: server.env.OPENAI_BASE_URL, apiKey: 'made-up' })(
    'm',
  )
  const execute = ({ page }) =>
    [lines(20, `page${page}`), page === 3 ? 'the socket is owned by pid 40417' : '', lines(20, 'more')].join('\n')

  const answer = await work(
    model,
    { read: { inputSchema: z.object({ page: z.number() }), execute } },
    'Read the log.',
    4000,
  )

  expect([answer, server.requests.length]).toEqual(['pid 40417', STEPS + 2])
  const countTokens = await loadTokenizer()
  for (const { body } of server.requests) {
    expect(whyRejected(openai, body.messages)).toBeUndefined()
    expect(countTokens(renderMessages(body.messages).join(''))).toBeLessThanOrEqual(4000)
    expect(body.messages).toContainEqual({ role: 'user', content: 'Read the log.' })
  }
  const { tools, messages } = server.requests.at(-1).body
  expect(tools[1].function).toMatchObject({ name: 'search_history', parameters: { required: ['query'] } })
  expect(messages[0].content).toMatch(/^<quoted-history>/)
})
