import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { sum } from '../../support/collections.js'
import { loadTokenizer, rememberCounts } from '../../text/tokenizer.js'
import { toTurns } from '../../turns/to-turns.js'
import { RECALL_DEFAULTS } from './parameters.js'
import { Recall } from './recall.js'

const tokenizer = await loadTokenizer()
const count = rememberCounts(tokenizer)

function indexOf(messages) {
  const index = new Recall(count, RECALL_DEFAULTS)
  const turns = toTurns(messages, count)
  for (const turn of turns) index.add(turn)
  return { index, items: turns.flatMap((turn) => turn.items) }
}

const word = fc.constantFrom(
  'pump',
  'Never',
  '/srv/a_b.py',
  '\n',
  '\n\n  ',
  '倉庫の棚',
  '😀😀',
  '3.14.',
  ' '.repeat(80),
)
const text = fc.array(word, { maxLength: 150, size: 'max' }).map((words) => words.join(' '))
const message = fc.record({
  role: fc.constantFrom('user', 'assistant', 'system'),
  content: fc.oneof(word, text),
  at: fc.constantFrom(undefined, '2026-03-02T09:00:00Z', '2026-03-03T09:00:00Z'),
  toolCalls: fc.array(
    fc.record({ name: fc.constant('sh'), args: fc.oneof(word, text), result: fc.option(text, { nil: undefined }) }),
    { maxLength: 2 },
  ),
})

function forAnyRecall(check) {
  const options = fc.record({
    beforePosition: fc.nat(30),
    recent: fc.record({ fromPosition: fc.nat(30), share: fc.constantFrom(0, 0.25, 2) }),
  })
  const budgets = fc.oneof(fc.nat(40), fc.nat(3000))
  fc.assert(
    fc.property(fc.array(message, { maxLength: 10 }), word, budgets, options, (messages, query, budget, options) => {
      const { index, items } = indexOf(messages)
      const eligible = items.filter(({ position }) => position < options.beforePosition)
      check({ index, eligible, budget, again: () => index.recall(query, budget, options) })
    }),
    { seed: 1, numRuns: 60 },
  )
}

describe('for any history, query and budget', () => {
  it('stays within the budget, in well-formed blocks whose counts add up', () => {
    forAnyRecall(({ budget, again }) => {
      const { blocks } = again()
      expect(sum(blocks.map(count))).toBeLessThanOrEqual(budget)
      expect(tokenizer(blocks.join(''))).toBe(sum(blocks.map(count)))
      for (const block of blocks) expect(block).toMatch(/^[^\s/]\P{Surrogate}*\n$/u)
    })
  })

  it('keeps each item whole and in order, or says why not', () => {
    forAnyRecall(({ eligible, again }) => {
      const { blocks, omissions } = again()
      const lost = [...omissions()].flatMap(({ items }) => items)
      const whole = eligible.filter((item) => !lost.includes(item))
      expect(whole.length + lost.length).toBe(eligible.length)
      expect(blocks.filter((block) => !/^[[…]/.test(block))).toEqual(whole.map((item) => item.text))
    })
  })

  it('gives the same blocks and reasons whatever is asked in between', () => {
    forAnyRecall(({ index, again }) => {
      const first = again()
      const reasons = [...first.omissions()]
      index.recall('pump 棚', 100)
      expect([...first.omissions()]).toEqual(reasons)
      expect(again().blocks).toEqual(first.blocks)
    })
  })
})

describe('replays of one session', () => {
  const contextsOf = (turns, query, budget) => {
    const recall = new Recall(count, RECALL_DEFAULTS)
    return turns.map((turn) => {
      recall.add(turn)
      const { blocks, omissions } = recall.recall(query, budget)
      return [blocks, [...omissions()].map(({ score }) => score)]
    })
  }
  const history = fc.array(message, { minLength: 4, maxLength: 10 })

  it('learn nothing from one that has run ahead, or that went another way', () => {
    fc.assert(
      fc.property(history, history, word, fc.nat(600), (messages, others, query, budget) => {
        const turns = toTurns(messages, count)
        const alone = contextsOf(turns, query, budget)
        expect(contextsOf(turns, query, budget)).toEqual(alone)

        const forked = (start) => [
          ...start.slice(0, 1),
          ...toTurns([...messages, ...others], count).slice(turns.length),
        ]
        expect(contextsOf(forked(turns), query, budget)).toEqual(
          contextsOf(forked(toTurns(messages, count)), query, budget),
        )
      }),
      { seed: 1, numRuns: 30 },
    )
  })
})

describe('with more notes than fit', () => {
  const notes = Array.from({ length: 200 }, (_, place) => ({
    role: 'assistant',
    content: place === 50 ? 'The gasket is cracked.' : `Reading ${place} is normal.`,
    at: `2026-03-${place < 100 ? '02' : '03'}T09:00:00Z`,
  }))

  it('leaves no room for another note', () => {
    const { index, items } = indexOf(notes)
    const used = sum(index.recall('gasket', 500).blocks.map(count))
    expect(500 - used).toBeLessThan(items[0].tokens)
  })

  it('shows an item under its date, and counts that line', () => {
    const blocks = ['[Mon 2 Mar 2026]\n', 'assistant: The gasket is cracked.\n']
    const { index } = indexOf(notes)
    expect(index.recall('gasket', count(blocks.join(''))).blocks).toEqual(blocks)
    expect(index.recall('gasket', count(blocks.join('')) - 1).blocks).not.toContain(blocks[1])
  })

  it('leaves out the best match when it is not before the position', () => {
    const { index } = indexOf(notes)
    expect(index.recall('gasket', 100, { beforePosition: 50 }).blocks.join('')).not.toContain('gasket')
    expect(index.recall('gasket', 100, { beforePosition: 51 }).blocks.join('')).toContain('gasket')
  })

  it('gives the score and the bar of an item that lost on score', () => {
    const { index, items } = indexOf(notes)
    const omission = [...index.recall('gasket', 100).omissions()].find((one) => one.items.includes(items[120]))
    expect(omission.cause).toBe('not-selected')
    expect(omission.score).toBeLessThan(omission.bar)
  })

  it('calls the best match shed when only its size kept it out', () => {
    const { index, items } = indexOf([{ role: 'user', content: 'The flange leaks again. '.repeat(15) }, ...notes])
    const omission = [...index.recall('flange', 40).omissions()].find((one) => one.items.includes(items[0]))
    expect(omission.cause).toBe('shed')
  })
})
