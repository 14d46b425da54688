import { expect, it } from 'vitest'
import { looksFor } from './looks.js'

it('draws a built-in strategy the same whatever else is in the run', () => {
  expect(looksFor(['mine', 'thrift@recorded'])('thrift@recorded')).toEqual(looksFor(['thrift'])('thrift'))
})

it('tells 25 strategies apart without colour', () => {
  const names = ['ranked', ...Array.from({ length: 24 }, (_, index) => `mine-${index}`)]
  expect(new Set(names.map(looksFor(names)).map(({ marker, dash }) => `${marker} ${dash}`)).size).toBe(25)
})
