import { expect, it } from 'vitest'
import { seriesStyles } from './series.js'

it('draws a built-in strategy the same whatever else is in the run', () => {
  expect(seriesStyles(['mine', 'thrift@recorded'])('thrift@recorded')).toEqual(seriesStyles(['thrift'])('thrift'))
})

it('tells 25 strategies apart without colour', () => {
  const names = ['ranked', ...Array.from({ length: 24 }, (_, index) => `mine-${index}`)]
  expect(new Set(names.map(seriesStyles(names)).map(({ marker, dash }) => `${marker} ${dash}`)).size).toBe(25)
})
