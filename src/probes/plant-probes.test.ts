import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { probeFacts } from '../scoring/probe-facts.js'
import type { Session } from '../sessions/session.js'
import { toTimeline } from '../turns/timeline.js'
import { plantProbes } from './plant-probes.js'

const timelineOf = (session) => toTimeline(session, (text) => text.length)
const factsOf = (session) => {
  const timeline = timelineOf(session)
  return session.probes.map((probe) => probeFacts(probe, timeline))
}
const sessionOf = (roles): Session => ({
  version: 1,
  id: 's',
  messages: roles.map((role, place) => ({ id: `m${place}`, role, content: `Remark ${place}.` })),
})
const chat = sessionOf(Array(40).fill(['user', 'assistant']).flat())

describe('plantProbes', () => {
  it('spaces ages evenly from the first turn to the last but two', () => {
    const ages = factsOf(plantProbes(chat, { count: 4, seed: 1 })).map(({ age }) => age)
    expect(ages.sort((a, b) => a - b)).toEqual([2, 14, 27, 39])
  })

  it('asks half of each kind in words that its evidence does not have', () => {
    const facts = factsOf(plantProbes(chat, { count: 400, seed: 1 }))
    for (const kind of ['fact', 'constraint', 'update', 'tool-result']) {
      const ofKind = facts.filter(({ probe }) => probe.kind === `planted-${kind}`)
      expect(ofKind.filter(({ reworded }) => reworded)).toHaveLength(50)
    }
  })

  it('states a replaced value before the one that is right', () => {
    const session = plantProbes(chat, { count: 16, seed: 1 })
    const text = JSON.stringify(session.messages)
    const updates = session.probes.filter(({ stale }) => stale)
    expect(updates).toHaveLength(4)
    for (const { stale, answers } of updates) expect(text).toMatch(new RegExp(`${stale[0]}.*${answers[0]}`))
    expect(session.messages.map(({ content }) => content).join()).not.toMatch(/plant|probe/i)
  })

  it('depends on the seed alone, and leaves its input alone', () => {
    const before = structuredClone(chat)
    const plant = (seed) => plantProbes(chat, { count: 8, seed })
    expect(plant(1)).toEqual(plant(1))
    expect(plant(1)).not.toEqual(plant(2))
    expect(chat).toEqual(before)
  })

  it("keeps the queries of an agent's steps", () => {
    const agent = sessionOf(['user', ...Array(20).fill('assistant')])
    const { queries } = timelineOf(plantProbes(agent, { count: 12, seed: 1 }))
    expect(queries.every((query) => query.startsWith('Remark 0.'))).toBe(true)
  })

  it('keeps turns, and gives distinct ids, questions and answers, even when planting twice', () => {
    const roles = fc.array(fc.constantFrom('user', 'assistant', 'system'), { minLength: 1, maxLength: 20 })
    const property = fc.property(roles, fc.integer({ min: 1, max: 40 }), (drawn, count) => {
      const original = sessionOf(drawn)
      const session = plantProbes(plantProbes(original, { count, seed: 1 }), { count, seed: 1 })
      const [before, after] = [timelineOf(original), timelineOf(session)]
      expect(after.turns).toHaveLength(before.turns.length)
      for (const id of before.ids) expect(after.byId.get(id).turn).toBe(before.byId.get(id).turn)
      expect(new Set(after.ids).size).toBe(after.ids.length)
      for (const field of ['id', 'question', 'answers']) {
        expect(new Set(session.probes.map((probe) => String(probe[field]))).size).toBe(2 * count)
      }
      expect(factsOf(session).every(({ literal }) => literal)).toBe(true)
    })
    fc.assert(property, { seed: 1, numRuns: 30 })
  })
})
