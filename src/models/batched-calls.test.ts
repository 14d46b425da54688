import { describe, expect, it } from 'vitest'
import { CLAUDE, outcomeOf, request, setUp } from '../../test/models-fixture.js'
import { sum } from '../support/collections.js'

const reply = ({ text }) => `re ${text}`
const pass = async (models, texts = ['a', 'b', 'c']) => {
  const results = await Promise.all(texts.map((text) => outcomeOf(models.ask(CLAUDE, 'reader')(request(text)))))
  return results.map((result) => result.text ?? result.fault ?? result.reason ?? result.name)
}
const ANSWERS = ['re a', 're b', 're c']

describe('batches', () => {
  it.each([{}, { cacheDir: undefined }])('defer readers but not summarizers, at half price (%o)', async (options) => {
    const { server, open, spends, files } = await setUp({ reply })
    const models = open({ batch: true, ...options })
    const summarize = () => models.ask(CLAUDE, 'summarizer')(request('s'))
    await summarize()
    expect(await pass(models, ['a', 'b', 'a', 'c'])).toEqual(Array(4).fill('CallDeferred'))
    expect(await models.runBatches()).toBe(true)
    await summarize()
    expect(await pass(models)).toEqual(ANSWERS)
    expect(await models.ask(CLAUDE, 'reader')(request('a'))).toMatchObject({ batched: true })
    expect(await models.runBatches()).toBe(false)
    expect(server.requests.map(({ batched }) => batched)).toEqual([false, true, true, true])
    expect(spends.map(({ usd }) => usd)).toEqual([6e-6, 3e-6, 3e-6, 3e-6])
    expect(files().filter((path) => path.includes('batches'))).toEqual([])
  })

  it('turn failed requests into failed calls, and submit them again only on a resume', async () => {
    const faults = ['expired', 'server-error', 'overflow', 'refusal', 'empty']
    const { server, open } = await setUp({ reply: ({ text }) => ({ fault: text }) })
    const models = open({ batch: true })
    await pass(models, faults)
    await models.runBatches()
    expect(await pass(models, faults)).toEqual(['service', 'service', 'overflow', 'refusal', 'empty'])
    expect([await models.runBatches(), server.batches.length]).toEqual([false, 1])
    expect(await pass(open({ batch: true }), ['expired'])).toEqual(['CallDeferred'])
  })

  it('stop the run on an unknown model', async () => {
    const { open } = await setUp({ reply: () => ({ fault: 'unknown-model' }) })
    const models = open({ batch: true })
    await pass(models)
    await models.runBatches()
    expect(await pass(models)).toEqual(Array(3).fill('bad-setup'))
    expect(await models.runBatches()).toBe(false)
  })

  it.each([
    ['poll', true],
    ['poll', false],
    ['create', true],
  ])('are not submitted twice after an interruption during %s (resumed with --batch: %s)', async (moment, batch) => {
    const interrupt = new AbortController()
    const batchFault = (step) => void (step === moment && interrupt.abort())
    const { server, open, spends, runDir } = await setUp({ reply, batchFault })
    const first = open({ batch: true, signal: interrupt.signal })
    await pass(first)
    await first.runBatches()
    expect(first.stopped()?.reason).toBe('interrupted')

    // Another run's batch of the same size is listed first.
    const other = open({ batch: true, runDir: `${runDir}-other`, onSpend: undefined })
    await pass(other, ['x', 'y', 'z'])
    await other.runBatches()

    expect(await pass(open({ batch }))).toEqual(ANSWERS)
    expect([server.batches.length, server.requests.length, spends.length]).toEqual([2, 6, 3])
  })

  it.each(['create', 'poll', 'results'])('survive a lost %s response, and are paid for once', async (moment) => {
    const faults = ['lost']
    const { server, open, spends } = await setUp({
      reply,
      batchFault: (step) => (step === moment ? faults.pop() : undefined),
    })
    const models = open({ batch: true })
    await pass(models)
    await models.runBatches()
    expect(await pass(models)).toEqual(ANSWERS)
    expect([server.batches.length, spends.length]).toEqual([1, 3])
  })

  it.each(['create', 'poll'])('fail their calls while %s is down, and a resume completes them', async (moment) => {
    let down = true
    const batchFault = (step) => (down && step === moment ? 'overloaded' : undefined)
    const { server, open } = await setUp({ reply, batchFault })
    const models = open({ batch: true })
    await pass(models)
    await models.runBatches()
    expect(await pass(models)).toEqual(Array(3).fill('service'))
    down = false
    const resumed = open({ batch: true })
    await pass(resumed)
    await resumed.runBatches()
    expect(await pass(resumed)).toEqual(ANSWERS)
    expect(server.batches).toHaveLength(1)
  })

  it('stay under the cap, in as many rounds as it takes', async () => {
    const { server, open, spends } = await setUp()
    // In a batch a call costs $1, and reserves $1.50.
    const models = open({ batch: true, maxCost: 6, settings: { [CLAUDE]: { price: { input: 20_000, output: 0 } } } })
    const texts = [...'0123456789'].map((digit) => digit.repeat(400))
    await pass(models, texts)
    await models.runBatches()
    expect(server.batches.map(({ results }) => results.length)).toEqual([4, 1])
    expect(sum(spends.map(({ usd }) => usd))).toBe(5)
    expect((await pass(models, texts)).slice(4, 6)).toEqual(['A scripted reply.', 'max-cost'])
  })

  it('are split by size', async () => {
    const { server, open } = await setUp()
    const models = open({ batch: true })
    await pass(
      models,
      [...'abc'].map((letter) => letter.repeat(12_000_000)),
    )
    await models.runBatches()
    expect(server.batches.map(({ results }) => results.length)).toEqual([2, 1])
  })
})
