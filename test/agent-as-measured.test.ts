import { expect, it } from 'vitest'
import { contextManager } from '../src/agent/index.js'
import { messageStrategy, summarizeRun } from '../src/index.js'
import { benchIn, lockerSession } from './sessions.js'

it('contextManager, run as a message function, retains what steady does at about its cost', async () => {
  const manage = await contextManager({ format: 'anthropic', budget: 1500 })
  const managed = messageStrategy(manage, { name: 'managed', format: 'anthropic', history: 'full' })
  const sessions = [lockerSession('a', { facts: 8, gap: 10 })]
  const run = await benchIn({ sessions, strategies: [managed, 'steady', 'tail'], windows: [1510], outputReserve: 10 })
  const [ours, steady, tail] = summarizeRun(run)
  expect([ours.invalidOutputs, ours.refusedTurns, ours.retained.mean]).toEqual([0, 0, steady.retained.mean])
  expect(ours.retained.mean).toBeGreaterThan(tail.retained.mean)
  expect(Math.abs(ours.replayTokens / steady.replayTokens - 1)).toBeLessThan(0.2)
})
