import { expect, it } from 'vitest'
import { pairedDifference } from './shares.js'

const unchanged = Array.from({ length: 2 }, () => Array.from({ length: 5 }, () => ({ before: 1, after: 1 })))

it('gives equal differences no width, or the exact bound, as it is told', () => {
  // Clopper and Pearson's upper bound for 0 of 10 is 0.3085, and a difference has twice the range of a share.
  const { low, high } = pairedDifference(unchanged)
  expect([low, high]).toEqual([expect.closeTo(-0.617, 3), expect.closeTo(0.617, 3)])
})
