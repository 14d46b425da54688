import { describe, expect, it } from 'vitest'
import { compareArm } from './compare-arm.js'

/** Sessions as lists of probes. A probe is its value, the values of its repeats, or an object with more fields. */
function arm(sessions, tokens = [], more = {}) {
  return {
    strategy: 'rolling',
    sessions: sessions.map((probes, session) => ({
      session: `s${session}`,
      tokens: tokens[session] ?? 1000,
      ...more,
      probes: probes.map((one, probe) => ({
        ...{ probe: `p${probe}`, kind: 'fact', group: 'question', compacted: true, values: [one].flat() },
        ...(one?.constructor === Object && one),
      })),
    })),
  }
}

const LIMITS = { margin: 0.05, maxCostIncrease: 0.25 }
const judge = (before, after, rules = {}) =>
  compareArm(before, after, {
    limits: LIMITS,
    basis: 'retained',
    stages: 1,
    compactedOnly: true,
    deterministic: false,
    ...rules,
  })
const times = (length, value) => Array.from({ length }, () => value)
/** Sessions of 100 probes, with so many lost in each. */
const losing = (...losses) => arm(losses.map((lost) => [...times(lost, 0), ...times(100 - lost, 1)]))

describe('the verdict', () => {
  it('bounds the paired difference as SciPy does, and names what was lost and gained', () => {
    const before = arm([
      [1, 1, 0, 1],
      [1, 1, 1],
      [0, 1, 1, 0, 1, 1],
      [0, 1],
    ])
    const after = arm([
      [0, 1, 0, 1],
      [1, 0, 0],
      [0, 1, 1, 1, 0, 0],
      [0, 0],
    ])
    const { verdict, difference, lost, gained } = judge(before, after, { deterministic: true })
    expect(difference.low).toBeCloseTo(-0.6358936704, 6)
    expect(difference.high).toBeCloseTo(-0.0307729963, 6)
    expect(verdict).toBe('regression')
    expect(lost.map(({ session, probe }) => session + probe)).toEqual(['s0p0', 's1p1', 's3p1', 's1p2', 's2p4', 's2p5'])
    expect(gained).toMatchObject([{ session: 's2', probe: 'p3', before: 0, after: 1 }])
  })

  it.each([
    ['a sure loss within the margin', [2, 3, 2, 3], 'pass'],
    ['a sure loss that may be within it', [2, 6, 3, 5], 'inconclusive'],
    ['a loss of the margin in every session', [5, 5, 5, 5], 'regression'],
    ['a sure loss past the margin', [9, 10, 11, 10], 'regression'],
    ['a loss in one session alone', [0, 0, 0, 20], 'inconclusive'],
  ])('on %s', (_, losses, verdict) => {
    expect(judge(losing(0, 0, 0, 0), losing(...losses)).verdict).toBe(verdict)
  })

  it('is not diluted by probes that were compacted on neither side', () => {
    const verbatim = times(8, { values: [1], compacted: false })
    const before = arm(times(3, [1, 1, 1, { values: [1], compacted: false }, ...verbatim]))
    const after = arm(times(3, [0, 1, 1, 1, ...verbatim]))
    expect(judge(before, after).difference).toMatchObject({ probes: 12, mean: -0.25 })
    expect(judge(before, after, { compactedOnly: false }).difference.probes).toBe(36)
  })

  /** Sessions of 100 probes, of which the first ten are of one sort. Of those, each session loses so many. */
  const losingOf = (sort, ...losses) =>
    arm(
      losses.map((lost) => [
        ...times(10, sort).map((one, place) => ({ ...one, values: [Number(place >= lost)] })),
        ...times(90, 1),
      ]),
    )
  const onPart = (sort, losses) => judge(losingOf(sort, ...losses.map(() => 0)), losingOf(sort, ...losses))

  it.each([
    [{ kind: 'instruction', group: 'statement' }, /kind "instruction"/],
    [{ fromUser: true }, /the user's words/],
    [{ kind: 'needed', group: 'needed' }, /needed values/],
  ])('fails on a clear loss of %j that the whole would hide', (sort, words) => {
    const { verdict, reason, difference } = onPart(sort, [3, 4, 3, 4, 3, 4])
    expect(difference.low).toBeGreaterThan(-LIMITS.margin)
    expect([verdict, reason]).toEqual(['regression', expect.stringMatching(words)])
  })

  it('neither passes nor fails where a kind is down, but not beyond what one of many may be by chance', () => {
    const { verdict, byKind } = onPart({ kind: 'done' }, [1, 4, 1, 4, 0, 2])
    expect(byKind.find(({ kind }) => kind === 'done').high).toBeLessThan(0)
    expect(verdict).toBe('inconclusive')
  })

  it('does not pass on too few probes, even where one of them moved', () => {
    const [before, after] = [arm([[0, ...times(9, 1)], ...times(3, times(10, 1))]), arm(times(4, times(10, 1)))]
    expect(judge(after, after).verdict).toBe('inconclusive')
    expect(judge(before, after, { limits: { ...LIMITS, margin: 0.04 } }).verdict).toBe('inconclusive')
  })

  it.each([
    [{}, 'regression'],
    [{ isUnjudged: true }, 'inconclusive'],
  ])('by fate, where much goes from kept to unclear under %j', (rules, verdict) => {
    const side = (unclear) =>
      arm(times(3, [...times(unclear, { said: [0.5] }), ...times(100 - unclear, { said: [1] })]))
    expect(judge(side(0), side(30), { basis: 'fate', ...rules }).verdict).toBe(verdict)
  })

  it('names first the loss of what was plainly kept', () => {
    const [before, after] = [arm([[{ said: [0.5], fromUser: true }, { said: [1] }]]), arm([times(2, { said: [0] })])]
    expect(judge(before, after, { basis: 'fate' }).lost.map(({ probe }) => probe)).toEqual(['p1', 'p0'])
  })

  it('asks more of a bound that it may stage at three times', () => {
    const [before, after] = [losing(10, 10, 10, 10), losing(6, 14, 7, 13)]
    expect([1, 3].map((stages) => judge(before, after, { stages }).verdict)).toEqual(['pass', 'inconclusive'])
  })

  it('passes one session only where nothing is random and nothing changed', () => {
    expect(judge(losing(3), losing(3), { deterministic: true }).verdict).toBe('pass')
    expect(judge(losing(3), losing(4), { deterministic: true }).verdict).toBe('inconclusive')
    expect(judge(losing(3), losing(3)).verdict).toBe('inconclusive')
    expect(judge(arm([[1]]), arm([[1]], [3000]), { deterministic: true }).verdict).toBe('inconclusive')
  })

  it('does not pass where no probe is scored on both sides', () => {
    const result = judge(arm([[1], [1]]), arm([[undefined], [undefined]]))
    expect(result).toMatchObject({ verdict: 'inconclusive', unpaired: 2 })
  })

  it.each([
    ['unreadable, up to the margin', 5, { values: [undefined], unreadable: true }, 'pass'],
    ['unreadable, past the margin', 6, { values: [undefined], unreadable: true }, 'inconclusive'],
    ['unreadable in one repeat of two', 12, { values: [1, undefined], unreadable: true }, 'inconclusive'],
    ['unreadable but never compacted', 50, { values: [undefined], unreadable: true, compacted: false }, 'pass'],
    ['beyond the metric', 50, { values: [undefined] }, 'pass'],
  ])('on probes that are %s on both sides', (_, count, probe, verdict) => {
    const side = arm(times(3, [...times(count, probe), ...times(100 - count, 1)]))
    expect(judge(side, side).verdict).toBe(verdict)
  })

  it.each([
    ['both sides score about nothing', 95, {}, 95, {}, 'inconclusive'],
    ['both score a little more', 94, {}, 94, {}, 'pass'],
    ['cuts could hide a loss', 50, { cut: true }, 50, { cut: true }, 'inconclusive'],
    ['cuts could hide none', 2, { cut: true }, 2, { cut: true }, 'pass'],
    ['a cut may be all the loss', 0, {}, 50, { cut: true }, 'inconclusive'],
    ['outputs became invalid', 0, { invalid: 0 }, 0, { invalid: 0.01 }, 'regression'],
    ['as many were invalid before', 0, { invalid: 0.3 }, 0, { invalid: 0.3 }, 'pass'],
  ])('where %s', (_, was, before, is, after, verdict) => {
    const side = (lost, more) => arm(times(3, [...times(lost, 0), ...times(100 - lost, 1)]), [], more)
    expect(judge(side(was, before), side(is, after)).verdict).toBe(verdict)
  })
})

describe('growth in tokens', () => {
  const kept = times(5, times(30, 1))
  const [before, after] = [arm(kept, [1000, 2500, 400, 8000, 3100]), arm(kept, [1400, 3300, 450, 11900, 3900])]

  it('has the bounds that the delta method gives in SciPy', () => {
    const { growth, low, high } = judge(before, after).tokens
    expect([growth, low, high]).toEqual([0.3966666667, 0.2580316326, 0.5353017007].map((one) => expect.closeTo(one, 6)))
  })

  it('is a regression only once its lower bound passes the limit', () => {
    expect(judge(before, after).verdict).toBe('regression')
    const doubtful = judge(before, after, { limits: { ...LIMITS, maxCostIncrease: 0.3 } })
    expect(doubtful).toMatchObject({ verdict: 'pass', reason: expect.stringContaining('grew by 39.7%') })
  })
})

describe('what would settle it', () => {
  // Differences of +10, -10, +10 and -10 points: a mean of 0 with an error of 0.1 / sqrt(3).
  const [before, after] = [losing(10, 10, 10, 10), losing(0, 20, 0, 20)]

  it('counts the sessions that would bring the bound within the margin', () => {
    // t(16) * 0.1155 / sqrt(17) = 0.0489, where 16 sessions give 0.0506.
    expect(judge(before, after).toSettle).toEqual({ sessions: 13, repeatsMayHelp: true })
  })

  it('offers no repeats where they would all come out the same', () => {
    const twice = ({ sessions }) =>
      arm(sessions.map(({ probes }) => probes.map(({ values }) => [...values, ...values])))
    expect(judge(before, after, { deterministic: true }).toSettle.repeatsMayHelp).toBe(false)
    expect(judge(twice(before), twice(after)).toSettle.repeatsMayHelp).toBe(false)
  })
})
