import { expect, it } from 'vitest'
import { pairedDifference } from './shares.js'

const unchanged = Array.from({ length: 2 }, () => Array.from({ length: 5 }, () => ({ before: 1, after: 1 })))

it('gives equal differences no width, or the exact bound, as it is told', () => {
  // Clopper and Pearson's upper bound for 0 of 10 is 0.3085, and each such exception moves a difference of 0 by at most 1.
  const { low, high } = pairedDifference(unchanged)
  expect([low, high]).toEqual([expect.closeTo(-0.3085, 3), expect.closeTo(0.3085, 3)])
})
