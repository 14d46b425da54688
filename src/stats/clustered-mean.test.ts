import { describe, expect, it } from 'vitest'
import { clusteredMean, intervalOf } from './clustered-mean.js'

// From NumPy and SciPy by the matrix definitions: each cluster's residuals scaled by its block of (I - H) to the power
// -1/2, and the degrees of freedom from the eigenvalues of G'G. The first interval is also that of `ttest_1samp`.
const CASES = [
  {
    name: 'sessions of equal size',
    sessions: [
      [1, 0, 1],
      [0, 0, 1],
      [1, 1, 1],
      [0, 0.5, 0],
    ],
    estimate: [0.5416666667, 0.1847796486, 3],
    twoSided: [-0.0463846432, 1.1297179765],
    oneSided: [0.1068129983, 0.9765203351],
  },
  {
    name: 'sessions of unequal size',
    sessions: [[1], [0, -1, 0, 0, -1, 0, 0.5], [0, -0.25], [-1, -1, 0, 1], [0, 0, -1]],
    estimate: [-0.1617647059, 0.0863433894, 2.7939821922],
    twoSided: [-0.4483735869, 0.1248441751],
    oneSided: [-0.3712182863, 0.0476888745],
  },
  {
    name: 'two sessions',
    sessions: [
      [1, 0],
      [0, 0, 0, 1, 0],
    ],
    estimate: [0.2857142857, 0.1355261854, 1],
    twoSided: [-1.4363091735, 2.007737745],
    oneSided: [-0.5699643729, 1.1413929443],
  },
]

const near = (values) => values.map((value) => expect.closeTo(value, 6))

describe('clusteredMean', () => {
  it.each(CASES)('matches SciPy for $name', ({ sessions, estimate, twoSided, oneSided }) => {
    const found = clusteredMean(sessions)
    expect([found.mean, found.standardError, found.degreesOfFreedom]).toEqual(near(estimate))
    expect(Object.values(intervalOf(found))).toEqual(near(twoSided))
    expect(Object.values(intervalOf(found, 0.95))).toEqual(near(oneSided))
  })

  it('gives no interval for one session, and does not count an empty one', () => {
    const found = clusteredMean([[1, 0, 0, 0], []])
    expect(found).toEqual({ mean: 0.25, probes: 4, sessions: 1 })
    expect(intervalOf(found)).toBeUndefined()
  })

  it('gives nothing for no probes', () => {
    expect(clusteredMean([[], []])).toBeUndefined()
  })
})
