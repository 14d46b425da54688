import { expect, it } from 'vitest'
import { checkSession } from '../sessions/check-session.js'
import { cutSession } from './corpora.js'

function sessionOf(turns, probes = []) {
  const messages = Array.from({ length: turns }, (_, index) => index + 1).flatMap((turn) => [
    { id: `u${turn}`, role: 'user', content: 'Go on.' },
    { id: `a${turn}`, role: 'assistant', content: 'Done.', toolCalls: [{ id: `c${turn}`, name: 'read' }] },
  ])
  return { version: 1, id: 's', messages, probes }
}
const probe = (id, evidence, more) => ({ id, kind: 'fact', question: 'What?', answers: ['x'], evidence, ...more })

it('cuts 94 turns into ten conversations of 7 and four of 6, losing no message', () => {
  const session = sessionOf(94)
  const pieces = cutSession(session)
  expect(pieces.map(({ messages }) => messages.length / 2)).toEqual([...Array(10).fill(7), ...Array(4).fill(6)])
  expect(pieces.flatMap(({ messages }) => messages)).toEqual(session.messages)
})

it.each([93, 95])('leaves a session of %i turns uncut', (turns) => {
  expect(cutSession(sessionOf(turns))).toEqual([])
})

it('asks each probe in the piece that holds its evidence, and names those that fit in none', () => {
  const warnings = []
  const probes = [
    probe('early', ['u1'], { after: 'a5' }),
    probe('late', ['c8'], { after: 'a50' }),
    probe('unanswerable', [], { answers: [] }),
    probe('unanswerable-early', [], { answers: [], after: 'a71' }),
    probe('spanning', ['a7', 'u8']),
    probe('uncited', []),
    probe('reused', ['c1'], { kind: 'needed', after: 'a20' }),
  ]
  const pieces = cutSession(sessionOf(94, probes), (message) => warnings.push(message))
  expect(pieces.flatMap((piece) => piece.probes.map(({ id, after }) => [piece.id, id, after]))).toEqual([
    ['s-cut-01', 'early', 'a5'],
    ['s-cut-02', 'late', undefined],
    ['s-cut-11', 'unanswerable-early', 'a71'],
    ['s-cut-14', 'unanswerable', undefined],
  ])
  expect(warnings).toEqual([expect.stringContaining('spanning, uncited, reused')])
  for (const piece of pieces) checkSession(piece, piece.id)
})
