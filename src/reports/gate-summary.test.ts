import { expect, it } from 'vitest'
import { measureName, whatIsDropped } from './gate-summary.js'
import { toText } from './render/text.js'

it.each([
  ['score', ['question'], 'answer score'],
  ['score', ['question', 'needed'], 'answer score and what the context still says'],
  ['score', ['statement'], 'what the context still says'],
  ['retained', ['question', 'needed'], 'literal retention'],
  ['retained', ['question', 'statement'], 'literal retention and what the context still says'],
])('names every measure behind a verdict on %s of %j', (basis, groups, name) => {
  expect(measureName({ basis, arms: [{ byGroup: groups.map((group) => ({ group })) }] })).toBe(name)
})

it('takes examples from different sessions, and counts a detail once', () => {
  const lost = [
    ['a', 'instruction', 'Never push.'],
    ['a', 'instruction', 'Never amend.'],
    ['a', 'instruction', 'Never rebase.'],
    ['b', 'instruction', 'Use tabs.'],
    ['a', 'fact', 'Never push.'],
    ['b', 'fact', 'The port is 81.'],
  ].map(([session, kind, statement], place) => ({ session, kind, statement, probe: `p${place}` }))
  expect(toText(whatIsDropped(lost, 'What it drops')).trim().split('\n')).toEqual([
    'What it drops:',
    '  instruction: 4 details',
    '    - Never push.  [a p0]',
    '    - Use tabs.  [b p3]',
    '    - Never amend.  [a p1]',
    '  fact: 1 detail',
    '    - The port is 81.  [b p5]',
  ])
})

it('names every kind that was dropped, however many there are', () => {
  const kinds = [...'abcdefghi']
  const lost = kinds.map((kind) => ({ session: 's', kind, statement: `Of ${kind}.`, probe: kind }))
  expect(toText(whatIsDropped(lost, 'What it drops')).match(/\w(?=: 1 detail)/g)).toEqual(kinds)
})
