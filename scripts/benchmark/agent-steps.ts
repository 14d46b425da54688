// Prints the time of 100 steps of `contextManager` around each of two turns, resets included, as JSON.

import { contextManager } from '../../src/agent/index.js'
import { openai } from '../../src/messages/formats.js'
import { say } from '../../src/messages/message-format.js'
import { madeUpSession } from './made-up-sessions.js'
import { type Cost, quickest } from './measure-process.js'

const STEPS = 100
const turns = process.argv.slice(2).map(Number)
const texts = madeUpSession('agent', Math.max(...turns) + STEPS, 0).messages.map(({ content }) => content)
const textAt = (at: number): string => texts[at % texts.length] ?? ''

// A request on every tenth turn, and between them calls with results of about 400 tokens.
const byTurn = Array.from({ length: texts.length / 2 }, (_, turn) => {
  const result = Array.from({ length: 8 }, (_, line) => `${textAt(turn * 7 + line * 31)} ${turn}`).join('\n')
  const call = { id: `c${turn}`, name: 'read', args: { path: `src/part_${turn % 90}.ts` }, result }
  return turn % 10 === 0
    ? [say('assistant', textAt(2 * turn + 1)), say('user', textAt(2 * turn))]
    : openai.callTools(textAt(2 * turn + 1), [call])
})

async function stepAround(turn: number): Promise<Cost> {
  const manage = await contextManager({ format: 'openai', budget: 32_000 })
  const history = byTurn.slice(0, turn - STEPS / 2).flat()
  await manage(history)
  const start = performance.now()
  for (const messages of byTurn.slice(turn - STEPS / 2, turn + STEPS / 2)) {
    history.push(...messages)
    await manage(history)
  }
  return { seconds: (performance.now() - start) / 1000, megabytes: process.memoryUsage().rss / 2 ** 20 }
}

const costs: Cost[] = []
for (const turn of turns) {
  const tries = [await stepAround(turn), await stepAround(turn), await stepAround(turn)]
  costs.push(quickest(tries))
}
console.log(JSON.stringify(costs))
