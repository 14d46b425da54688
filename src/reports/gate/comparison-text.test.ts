import { expect, it } from 'vitest'
import { measureName } from './comparison-text.js'

it.each([
  ['score', ['question'], 'answer score'],
  ['score', ['question', 'needed'], 'answer score and what the context still says'],
  ['score', ['statement'], 'what the context still says'],
  ['retained', ['question', 'needed'], 'literal retention'],
  ['retained', ['question', 'statement'], 'literal retention and what the context still says'],
])('names every measure behind a verdict on %s of %j', (basis, groups, name) => {
  expect(measureName({ basis, arms: [{ byGroup: groups.map((group) => ({ group })) }] })).toBe(name)
})
