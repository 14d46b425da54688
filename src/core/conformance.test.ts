import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { sha256 } from '../support/hash.js'
import {
  assembleCompactedTurns,
  groupHistoryIntoTurns,
  selectNaiveTurns,
  selectRelevantTurns,
  subtractToFit,
} from './index.js'

const estimateTokens = (text) => Math.ceil(text.length / 4)
const cases = (name) =>
  JSON.parse(readFileSync(new URL(`../../test/conformance/${name}.json`, import.meta.url), 'utf8'))
const turnsOf = (texts) => texts.map((qa) => ({ qa, createdAt: '', messages: [], toolCalls: [] }))
const indexesIn = (all, some) => some.map((one) => all.indexOf(one))

describe('the published behaviour', () => {
  it.each(cases('group'))('groupHistoryIntoTurns, case %#', ({ messages, toolCalls, expect: expected }) => {
    const turns = groupHistoryIntoTurns(messages, toolCalls).map((turn) => ({
      ...turn,
      messages: indexesIn(messages, turn.messages),
      toolCalls: indexesIn(toolCalls, turn.toolCalls),
    }))
    expect(turns).toEqual(expected)
  })

  it.each(cases('relevant'))('selectRelevantTurns, case %#', ({ qa, query, options, expect: expected }) => {
    const turns = turnsOf(qa)
    expect(indexesIn(turns, selectRelevantTurns(turns, query, { estimateTokens, ...options }))).toEqual(expected)
  })

  it.each(cases('naive'))('selectNaiveTurns, case %#', ({ qa, historyBudget, expect: expected }) => {
    const turns = turnsOf(qa)
    expect(indexesIn(turns, selectNaiveTurns(turns, historyBudget, { estimateTokens }))).toEqual(expected)
  })

  it.each(cases('compact'))('assembleCompactedTurns, case %#', async ({ qa, options, replies, expect: expected }) => {
    const pending = [...replies]
    let priorState
    for (const [index, wanted] of expected.entries()) {
      const seen = { request: null, cost: null }
      const { turns, ...state } = await assembleCompactedTurns(turnsOf(qa.slice(0, index + 1)), {
        ...options,
        priorState,
        estimateTokens,
        onCost: (cost) => Object.assign(seen, { cost }),
        summarize: async ({ text }) => {
          seen.request = wanted.request?.startsWith('sha256:') ? `sha256:${sha256(text)}` : text
          return pending.shift()
        },
      })
      priorState = state
      const summaryMessage = turns[0].messages[0] ?? null
      expect({ ...seen, ...state, turnCount: turns.length, summaryMessage }).toEqual(wanted)
    }
  })

  it.each(cases('fit'))('subtractToFit, case %#', ({ set, contextWindow, shortlist, options, expect: expected }) => {
    const timed = (item) => ({ ...item, createdAt: { toMillis: () => item.at } })
    let hidden = []
    const working = {
      ...structuredClone(set),
      messages: set.messages.map(timed),
      thoughts: set.thoughts.map(timed),
      tools: { all: () => set.tools, setHidden: (...names) => (hidden = names) },
    }
    const given = Object.entries(options).map(([key, value]) => [key, Array.isArray(value) ? new Set(value) : value])
    const trace = subtractToFit(working, contextWindow, shortlist, {
      ...Object.fromEntries(given),
      shedRank: options.shedRank && ((name) => options.shedRank[name] ?? 0),
      estimateTokens,
    })
    const ids = (items) => items.map(({ id }) => id)
    expect({
      trace: {
        ...trace,
        buckets: trace.buckets.map((b) => [b.bucket, b.beforeTokens, b.afterTokens, b.beforeCount, b.afterCount]),
      },
      messages: ids(working.messages),
      memories: ids(working.memories),
      retrievables: ids(working.retrievables),
      thoughts: ids(working.thoughts),
      toolCalls: (working.toolCalls ?? []).map(({ ref }) => ref),
      hiddenTools: hidden.toSorted(),
      imageKept: working.image?.kept ?? null,
    }).toEqual(expected)
  })
})
