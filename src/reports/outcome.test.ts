import { expect, it } from 'vitest'
import { outcomeOf } from './outcome.js'

const loss = { cause: 'dropped-by-summarizer', summary: 2, detail: 'Summary 2 left it out.' }
const dropped = { status: 'ok', retained: false, value: 0, fate: 'lost', loss, miss: loss, info: { answers: ['16'] } }

it.each([
  ['a dropped answer', dropped, 'lost', 2],
  ['a paraphrase', { ...dropped, fate: 'kept' }, 'kept', undefined],
  [
    'an answer that is there, though the rule finds it lost',
    { ...dropped, retained: true, value: 1 },
    'unclear',
    undefined,
  ],
  ['a wrong reply', { ...dropped, score: 0 }, 'missed', 2],
  ['a right reply to what was lost', { ...dropped, score: 1, value: 1, miss: undefined }, 'answered', 2],
  ['a row with no fate', { status: 'ok', retained: true, value: 1 }, 'kept', undefined],
  ['a row with nothing to go by', { status: 'ok' }, 'unscored', undefined],
  ['a failure', { status: 'error', error: 'Down.' }, 'error', undefined],
])('gives one outcome to %s', (_, row, name, blamed) => {
  expect(outcomeOf(row)).toMatchObject({ name, blamed })
})

it.each([
  ['There are 16 pods.', undefined],
  ['The cap is 16.', undefined],
  ['Shipped in 4.16.0, at 15:22:16.', 2],
  ['Nothing of note.', 2],
])('blames the summary %j only if it lacks the answer', (summary, blamed) => {
  const outcome = outcomeOf(dropped, summary)
  expect([outcome.blamed, outcome.detail === loss.detail]).toEqual([blamed, blamed !== undefined])
})
