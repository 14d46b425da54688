import { describe, expect, it } from 'vitest'
import { CallFailed } from '../models/model.js'
import type { Session } from '../sessions/session.js'
import { writeProbes } from './write-probes.js'

const sessionOf = (contents): Session => ({
  version: 1,
  id: 's',
  messages: contents.map((content, place) => ({ id: `m${place}`, role: place % 2 ? 'assistant' : 'user', content })),
})
const session = sessionOf(['The venue is Hallam Mill, in Leeds.', 'Noted.', 'Trains?', 'To Leeds.', 'Thanks.', 'Bye.'])
const replying = (text, requests = []) => ({
  seed: 1,
  countTokens: (counted) => Math.ceil(counted.length / 4),
  ask: async (request) => {
    requests.push(request)
    return { text, usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 } }
  },
})
const good = { question: 'What is the venue?', answer: 'Hallam Mill', evidence: 0 }

describe('writeProbes', () => {
  it('keeps a probe whose answer is in its evidence, as model-labelled', async () => {
    expect(
      await writeProbes(session, replying(`From item [0]:\n\`\`\`json\n${JSON.stringify([good])}\n\`\`\``)),
    ).toEqual({
      probes: [
        {
          id: 'written-1',
          kind: 'written',
          question: 'What is the venue?',
          answers: ['Hallam Mill'],
          evidence: ['m0'],
          origin: 'model-labelled',
        },
      ],
      dropped: 0,
    })
  })

  it.each([
    ['an invented answer', [{ ...good, answer: 'Town Hall' }]],
    ['the wrong evidence', [{ ...good, evidence: 1 }]],
    ['a question that gives the answer away', [{ ...good, question: 'Is it Hallam Mill?' }]],
    ['an answer in the recent turns', [{ ...good, answer: 'Leeds' }]],
    ['an entry without a question', [{ answer: 'Hallam Mill', evidence: 0 }]],
    ['an unreadable reply', 'I would rather not.'],
  ])('drops and counts %s', async (_, reply) => {
    expect(await writeProbes(session, replying(JSON.stringify(reply)))).toEqual({ probes: [], dropped: 1 })
  })

  it('makes eight calls of bounded size however long the session is', async () => {
    const requests = []
    await writeProbes(sessionOf(Array(200).fill('Long talk. '.repeat(500))), replying('[]', requests))
    expect(requests).toHaveLength(8)
    expect(Math.max(...requests.map(({ promptTokens }) => promptTokens))).toBeLessThan(3500)
  })

  it('passes a failed call on', async () => {
    const ask = () => Promise.reject(new CallFailed('service', 'down'))
    await expect(writeProbes(session, { ...replying(''), ask })).rejects.toThrow(CallFailed)
  })
})
