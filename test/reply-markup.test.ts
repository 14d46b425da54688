import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { serve } from './serve.js'
import { benchIn } from './sessions.js'

const rolling = { strategies: ['compact-rolling'], windows: [1400], summarizer: 'openai:mock', retries: 0 }

async function benchCase(name, reply, options) {
  const at = (file) => join(import.meta.dirname, 'cases', name, file)
  await serve({ reply: () => readFileSync(at(reply), 'utf8') })
  return benchIn({ paths: [at('session.json')], ...options })
}

it('gives a summary no credit for its scratch text', async () => {
  const { rows } = await benchCase('analysis-scored-as-summary', 'reply.txt', rolling)
  expect(Object.fromEntries(rows.map(({ probe, retained }) => [probe, retained]))).toEqual({ gate: false, shed: true })
})

it.each(['reply-bare.txt', 'reply-tokens.txt'])("scores harmony's final channel alone (%s)", async (reply) => {
  const options = { strategies: ['naive'], reader: 'openai:gpt-oss-20b' }
  const { rows } = await benchCase('harmony-reasoning-as-answer', reply, options)
  expect(rows).toMatchObject([{ answer: 'The top field.', score: 0 }])
})

it.each(['reply-dsml.txt', 'reply-xml.txt'])('takes a tool call for no summary (%s)', async (reply) => {
  const { complete, replays } = await benchCase('tool-markup-as-summary', reply, rolling)
  expect([complete, replays[0].fault]).toEqual([false, 'empty'])
})
