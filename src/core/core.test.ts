import { describe, expect, it, vi } from 'vitest'
import {
  argText,
  assembleCompactedTurns,
  COMPACTION_SYSTEM_PROMPT,
  contentTokens,
  E_CONTEXT_RESOLVER_MISSING,
  relevanceToQuery,
  resolveBudget,
  selectRelevantTurns,
  stripPriorTurnThoughts,
  subtractToFit,
  summariseTurns,
} from './index.js'

const estimateTokens = (text) => Math.ceil(text.length / 4)
const at = (time) => ({ toMillis: () => time })
const workingSet = (parts) => ({
  systemPrompt: '',
  messages: [],
  thoughts: [],
  memories: [],
  retrievables: [],
  tools: { all: () => [], setHidden() {} },
  ...parts,
})

describe('the core', () => {
  it('names the function and the option when a capability is missing', async () => {
    const missing = (message) => ({
      name: 'E_CONTEXT_RESOLVER_MISSING',
      code: 'E_CONTEXT_RESOLVER_MISSING',
      message: expect.stringMatching(message),
    })
    await expect(summariseTurns('', null, { estimateTokens })).rejects.toMatchObject(
      missing(/summariseTurns.*"summarize"/),
    )
    await expect(assembleCompactedTurns([], { summarize() {} })).rejects.toMatchObject(
      missing(/assembleCompactedTurns.*"estimateTokens"/),
    )
    expect(() => subtractToFit(workingSet(), 10, [], {})).toThrow(E_CONTEXT_RESOLVER_MISSING)
  })

  it('lets a rejection of the summarizer through', async () => {
    const summarize = () => Promise.reject(new Error('down'))
    await expect(summariseTurns('a', 'prior', { summarize, estimateTokens })).rejects.toThrow('down')
  })

  it('has a prompt of nine numbered sections', () => {
    expect(COMPACTION_SYSTEM_PROMPT.match(/^\d(?=\. )/gm).join('')).toBe('123456789')
  })

  it('gives no text for arguments that cannot be serialised', () => {
    const loop = {}
    loop.self = loop
    expect([loop, 1n, () => {}, null].map(argText)).toEqual(['', '', '', ''])
  })

  it('clamps the reserve to the window', () => {
    expect([resolveBudget(100), resolveBudget(100, 10.2), resolveBudget(100, 500), resolveBudget(100, -5)]).toEqual([
      65, 89, 0, 100,
    ])
  })

  it("scores a text by the share of the query's words in it", () => {
    const query = contentTokens('Where is the Postgres port 5433 set?')
    expect([[...query], relevanceToQuery('POSTGRES ports', query), relevanceToQuery('any', new Set())]).toEqual([
      ['where', 'postgres', 'port'],
      1 / 3,
      0,
    ])
  })

  it('notices that a turn has changed since it was last scored', () => {
    const turn = { qa: 'postgres' }
    const select = () => selectRelevantTurns([turn], 'postgres', { estimateTokens, historyBudget: 99, keepRecent: 0 })
    expect(select()).toEqual([turn])
    turn.qa = 'redis'
    expect(select()).toEqual([])
  })

  it('prefers the own estimate of content, which alone gets the render context', () => {
    const own = vi.fn(() => 7)
    const plain = vi.fn(estimateTokens)
    const retrievable = {
      content: { toString: () => '12345678', estimateTokens: () => 99 },
      estimateTokens: () => undefined,
    }
    const set = workingSet({ systemPrompt: { toString: () => 'x', estimateTokens: own }, retrievables: [retrievable] })
    expect(subtractToFit(set, 1000, [], { estimateTokens: plain, renderCtx: 'ctx' }).totalBefore).toBe(9)
    expect(own.mock.calls).toEqual([['cl100k_base', 'ctx']])
    expect(plain.mock.calls).toEqual([['12345678', 'cl100k_base']])
  })

  it('weighs each item once, however many it sheds', () => {
    const counting = vi.fn(estimateTokens)
    const set = workingSet({
      messages: Array.from({ length: 200 }, (_, i) => ({ id: `m${i}`, content: 'four', createdAt: at(i) })),
    })
    subtractToFit(set, 3, [], { estimateTokens: counting, outputReserve: 0 })
    expect(set.messages.map(({ id }) => id)).toEqual(['m197', 'm198', 'm199'])
    expect(counting).toHaveBeenCalledTimes(201)
  })

  it('strips thoughts on its own', () => {
    const set = { thoughts: ['a', 'b'].map((id) => ({ id, content: '12345678', createdAt: at(0) })) }
    expect(stripPriorTurnThoughts(set, { estimateTokens }, new Set(['b']))).toEqual({ dropped: 1, tokens: 2 })
    expect(set.thoughts.map(({ id }) => id)).toEqual(['b'])
  })
})
